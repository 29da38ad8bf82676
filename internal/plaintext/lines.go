package plaintext

import "bytes"

// EndsLinesWithCR reports whether a large enough sample of a file has a CR alone at the end of each line. In any other
// file, such a CR is a part of its line.
func EndsLinesWithCR(sample []byte) bool {
	return !bytes.ContainsRune(sample, '\n') && bytes.ContainsRune(sample, '\r')
}
