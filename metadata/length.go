package metadata

// CheckLength reports a file that ends before one of its sections does. Such
// a file may still be read as far as it goes, but no runtime loads it.
func (f *File) CheckLength() error {
	size := len(f.Bytes())
	for _, s := range f.PE.Sections {
		if end := uint64(s.FileOffset) + uint64(s.FileSize); s.FileSize > 0 && end > uint64(size) {
			return damaged("section table", size, "the file is cut short: the section %q needs %d bytes more", s.Name, end-uint64(size))
		}
	}
	return nil
}
