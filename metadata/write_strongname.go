package metadata

import (
	"crypto"
	"crypto/md5" //nolint:gosec // the format allows it
	"crypto/rsa"
	"crypto/sha1" //nolint:gosec // the format prescribes it
	"crypto/sha256"
	"crypto/sha512"
	"errors"
	"fmt"
	"hash"
	"math/big"
	"slices"
)

// A StrongNameKey is the RSA key pair that signs an assembly (ECMA-335 II.6.2.1.3).
type StrongNameKey struct {
	private *rsa.PrivateKey
	public  []byte
}

// Constants of the key blobs of Windows' CryptoAPI.
const (
	keyBlobHeaderSize   = 20 // type, version, algorithm, magic, bit count, exponent
	publicKeyHeaderSize = 12 // signature algorithm, hash algorithm, size
	algorithmRSASign    = 0x2400
	algorithmSHA1       = 0x8004
)

// ParseStrongNameKey reads a key pair in the format of an .snk file.
func ParseStrongNameKey(snk []byte) (*StrongNameKey, error) {
	if len(snk) < keyBlobHeaderSize || snk[0] != 7 || string(snk[8:12]) != "RSA2" {
		return nil, errors.New("not a strong-name key pair (an .snk file with its private key)")
	}
	bits, rest := le.Uint32(snk[12:]), snk[keyBlobHeaderSize:]
	size := int(bits / 8)
	if bits%16 != 0 || bits == 0 || bits > 16384 || len(rest) < size*9/2 {
		return nil, fmt.Errorf("the strong-name key of %d bits is cut short or damaged", bits)
	}
	number := func(offset, length int) *big.Int {
		digits := slices.Clone(rest[offset:][:length])
		slices.Reverse(digits)
		return new(big.Int).SetBytes(digits)
	}
	private := &rsa.PrivateKey{
		PublicKey: rsa.PublicKey{N: number(0, size), E: int(le.Uint32(snk[16:]))},
		Primes:    []*big.Int{number(size, size/2), number(size*3/2, size/2)},
		D:         number(size*7/2, size),
	}
	private.Precompute()
	if err := private.Validate(); err != nil {
		return nil, fmt.Errorf("the strong-name key is damaged: %w", err)
	}
	public := appendUint32s(nil, algorithmRSASign, algorithmSHA1, uint32(keyBlobHeaderSize+size))
	public = append(le.AppendUint32(append(public, 6, 2, 0, 0), algorithmRSASign), "RSA1"...)
	return &StrongNameKey{private, append(public, snk[12:keyBlobHeaderSize+size]...)}, nil
}

// PublicKey returns the blob for the PublicKey column of the Assembly row.
func (k *StrongNameKey) PublicKey() []byte { return slices.Clone(k.public) }

// signatureSize returns the room for a signature. An assembly with a public key gets
// that even when it is not signed, so that it can be signed later.
func (w *imageWriter) signatureSize() int {
	if w.Key != nil {
		return w.Key.private.Size()
	}
	const publicKeyColumn, leastSize = 6, 128
	assembly := w.builder.tables[TableAssembly]
	if len(assembly) == 0 || assembly[publicKeyColumn] == 0 {
		return 0
	}
	key, _ := blobAt(w.builder.blobs.data, assembly[publicKeyColumn])
	return max(len(key)-publicKeyHeaderSize-keyBlobHeaderSize, leastSize)
}

// sign hashes the headers without their padding, and the sections without the signature.
func (w *imageWriter) sign() error {
	signature := w.cli.StrongNameSignature
	start := w.fileOffset(signature.RVA)
	digest := sha1.New() //nolint:gosec // the format prescribes it
	digest.Write(w.out[:w.headersEnd()])
	digest.Write(w.out[w.headersSize():start])
	digest.Write(w.out[start+signature.Size:])
	signed, err := rsa.SignPKCS1v15(nil, w.Key.private, crypto.SHA1, digest.Sum(nil))
	if err != nil {
		return fmt.Errorf("signing: %w", err)
	}
	slices.Reverse(signed)
	copy(w.out[start:], signed)
	return nil
}

// HashFile returns the Hash of a File row, by the HashAlgorithm of the Assembly row (II.23.1.1).
func HashFile(algorithm uint32, data []byte) (sum []byte, known bool) {
	var h hash.Hash
	switch algorithm {
	case 0x8003:
		h = md5.New() //nolint:gosec // the assembly asks for it
	case algorithmSHA1:
		h = sha1.New() //nolint:gosec // the assembly asks for it
	case 0x800C:
		h = sha256.New()
	case 0x800D:
		h = sha512.New384()
	case 0x800E:
		h = sha512.New()
	default:
		return nil, algorithm == 0
	}
	h.Write(data)
	return h.Sum(nil), true
}
