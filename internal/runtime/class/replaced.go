package class

import "strings"

// isReplaced reports whether the VM runs one of the JDK's methods as a native one, although it has bytecode.
// These are the inner loops of big numbers, sorting, digests and ciphers, whose arguments the JDK has checked,
// and the constructor of Object.
func isReplaced(class, method, descriptor string) bool {
	switch class {
	case "java/lang/Object":
		return method == "<init>"
	case "java/math/BigInteger":
		return method == "implMultiplyToLen" || method == "implSquareToLen" || method == "oddModPow"
	case "java/math/MutableBigInteger":
		return method == "divideOneWord"
	case "com/sun/crypto/provider/CipherBlockChaining":
		return method == "implEncrypt" || method == "implDecrypt"
	case "com/sun/crypto/provider/ElectronicCodeBook":
		return method == "implECBEncrypt" || method == "implECBDecrypt"
	case "sun/security/provider/SHA", "sun/security/provider/SHA2", "sun/security/provider/SHA5":
		return method == "implCompress0"
	case "java/util/DualPivotQuicksort":
		return (method == "sort" || method == "partition") && strings.HasPrefix(descriptor, "(Ljava/lang/Class;") ||
			method == "sort" && descriptor == "(Ljava/util/DualPivotQuicksort$Sorter;[IIII)V"
	case "com/sun/crypto/provider/CounterMode":
		return method == "implCrypt"
	case "com/sun/crypto/provider/GHASH":
		return method == "processBlocks"
	case "java/util/zip/CRC32C":
		return method == "updateBytes" || method == "updateDirectByteBuffer"
	case "sun/security/provider/DigestBase":
		return method == "implCompressMultiBlock0"
	}
	return false
}
