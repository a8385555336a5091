package class

// isReplaced reports whether the VM runs one of the JDK's methods as a native one, although it has bytecode.
// These are the inner loops of big multiplication, checksums and digests, whose arguments the JDK has checked.
func isReplaced(class, method string) bool {
	switch class {
	case "java/math/BigInteger":
		return method == "implMultiplyToLen" || method == "implSquareToLen" ||
			method == "implMontgomeryMultiply" || method == "implMontgomerySquare"
	case "sun/security/provider/SHA", "sun/security/provider/SHA2", "sun/security/provider/SHA5":
		return method == "implCompress0"
	case "java/util/zip/CRC32C":
		return method == "updateBytes" || method == "updateDirectByteBuffer"
	case "sun/security/provider/DigestBase":
		return method == "implCompressMultiBlock0"
	}
	return false
}
