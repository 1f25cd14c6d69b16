package highlight

// QuotedLength returns the length of the quoted name or string that text starts with.
func QuotedLength(text []byte) int { return quotedLength(text) }
