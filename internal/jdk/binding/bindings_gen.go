// Code generated from bindings.txt by go generate. DO NOT EDIT.

package binding

// The classes and the packages.
const (
	AESCrypt                        = "com/sun/crypto/provider/AESCrypt"
	OptionOrigin                    = "com/sun/management/VMOption$Origin"
	GarbageCollectorExtImpl         = "com/sun/management/internal/GarbageCollectorExtImpl"
	JavacMain                       = "com/sun/tools/javac/Main"
	SourceLauncher                  = "com/sun/tools/javac/launcher/SourceLauncher"
	JavapMain                       = "com/sun/tools/javap/Main"
	JdeprscanMain                   = "com/sun/tools/jdeprscan/Main"
	JdepsMain                       = "com/sun/tools/jdeps/Main"
	JnativescanMain                 = "com/sun/tools/jnativescan/Main"
	IOException                     = "java/io/IOException"
	InputStream                     = "java/io/InputStream"
	OutputStream                    = "java/io/OutputStream"
	Reader                          = "java/io/Reader"
	Serializable                    = "java/io/Serializable"
	SyncFailedException             = "java/io/SyncFailedException"
	LangPackage                     = "java/lang"
	AbstractMethodError             = "java/lang/AbstractMethodError"
	ArithmeticException             = "java/lang/ArithmeticException"
	ArrayIndexOutOfBoundsException  = "java/lang/ArrayIndexOutOfBoundsException"
	ArrayStoreException             = "java/lang/ArrayStoreException"
	BaseVirtualThread               = "java/lang/BaseVirtualThread"
	Boolean                         = "java/lang/Boolean"
	BootstrapMethodError            = "java/lang/BootstrapMethodError"
	Byte                            = "java/lang/Byte"
	ByteCache                       = "java/lang/Byte$ByteCache"
	CharSequence                    = "java/lang/CharSequence"
	Character                       = "java/lang/Character"
	CharacterCache                  = "java/lang/Character$CharacterCache"
	Class                           = "java/lang/Class"
	ClassCastException              = "java/lang/ClassCastException"
	ClassCircularityError           = "java/lang/ClassCircularityError"
	ClassLoader                     = "java/lang/ClassLoader"
	ClassNotFoundException          = "java/lang/ClassNotFoundException"
	CloneNotSupportedException      = "java/lang/CloneNotSupportedException"
	Cloneable                       = "java/lang/Cloneable"
	Comparable                      = "java/lang/Comparable"
	Double                          = "java/lang/Double"
	Enum                            = "java/lang/Enum"
	Error                           = "java/lang/Error"
	ExceptionInInitializerError     = "java/lang/ExceptionInInitializerError"
	Float                           = "java/lang/Float"
	FunctionalInterface             = "java/lang/FunctionalInterface"
	IllegalAccessError              = "java/lang/IllegalAccessError"
	IllegalAccessException          = "java/lang/IllegalAccessException"
	IllegalArgumentException        = "java/lang/IllegalArgumentException"
	IllegalMonitorStateException    = "java/lang/IllegalMonitorStateException"
	IllegalStateException           = "java/lang/IllegalStateException"
	IllegalThreadStateException     = "java/lang/IllegalThreadStateException"
	IncompatibleClassChangeError    = "java/lang/IncompatibleClassChangeError"
	IndexOutOfBoundsException       = "java/lang/IndexOutOfBoundsException"
	InstantiationError              = "java/lang/InstantiationError"
	InstantiationException          = "java/lang/InstantiationException"
	Integer                         = "java/lang/Integer"
	IntegerCache                    = "java/lang/Integer$IntegerCache"
	InternalError                   = "java/lang/InternalError"
	InterruptedException            = "java/lang/InterruptedException"
	Iterable                        = "java/lang/Iterable"
	LinkageError                    = "java/lang/LinkageError"
	Long                            = "java/lang/Long"
	LongCache                       = "java/lang/Long$LongCache"
	Module                          = "java/lang/Module"
	NegativeArraySizeException      = "java/lang/NegativeArraySizeException"
	NoSuchFieldError                = "java/lang/NoSuchFieldError"
	NoSuchMethodError               = "java/lang/NoSuchMethodError"
	NullPointerException            = "java/lang/NullPointerException"
	Number                          = "java/lang/Number"
	Object                          = "java/lang/Object"
	OutOfMemoryError                = "java/lang/OutOfMemoryError"
	RuntimeException                = "java/lang/RuntimeException"
	SecurityException               = "java/lang/SecurityException"
	Short                           = "java/lang/Short"
	ShortCache                      = "java/lang/Short$ShortCache"
	Shutdown                        = "java/lang/Shutdown"
	StackOverflowError              = "java/lang/StackOverflowError"
	AbstractStackWalker             = "java/lang/StackStreamFactory$AbstractStackWalker"
	StackTraceElement               = "java/lang/StackTraceElement"
	HashedModules                   = "java/lang/StackTraceElement$HashedModules"
	StackWalker                     = "java/lang/StackWalker"
	String                          = "java/lang/String"
	StringIndexOutOfBoundsException = "java/lang/StringIndexOutOfBoundsException"
	System                          = "java/lang/System"
	Thread                          = "java/lang/Thread"
	ThreadGroup                     = "java/lang/ThreadGroup"
	Throwable                       = "java/lang/Throwable"
	UnsatisfiedLinkError            = "java/lang/UnsatisfiedLinkError"
	UnsupportedOperationException   = "java/lang/UnsupportedOperationException"
	VersionProps                    = "java/lang/VersionProps"
	VirtualMachineError             = "java/lang/VirtualMachineError"
	VirtualThread                   = "java/lang/VirtualThread"
	UnmodifiableClassException      = "java/lang/instrument/UnmodifiableClassException"
	InvokePackage                   = "java/lang/invoke"
	LambdaForm                      = "java/lang/invoke/LambdaForm"
	CompiledAnnotation              = "java/lang/invoke/LambdaForm$Compiled"
	MemberName                      = "java/lang/invoke/MemberName"
	MethodHandle                    = "java/lang/invoke/MethodHandle"
	Handles                         = "java/lang/invoke/MethodHandleNatives"
	ResolvedMethodName              = "java/lang/invoke/ResolvedMethodName"
	VarHandle                       = "java/lang/invoke/VarHandle"
	MemoryManagerMXBean             = "java/lang/management/MemoryManagerMXBean"
	MemoryPoolMXBean                = "java/lang/management/MemoryPoolMXBean"
	MemoryUsage                     = "java/lang/management/MemoryUsage"
	ThreadInfo                      = "java/lang/management/ThreadInfo"
	RefPackage                      = "java/lang/ref"
	FinalReference                  = "java/lang/ref/FinalReference"
	Finalizer                       = "java/lang/ref/Finalizer"
	PhantomReference                = "java/lang/ref/PhantomReference"
	SoftReference                   = "java/lang/ref/SoftReference"
	WeakReference                   = "java/lang/ref/WeakReference"
	ReflectPackage                  = "java/lang/reflect"
	Constructor                     = "java/lang/reflect/Constructor"
	ReflectField                    = "java/lang/reflect/Field"
	ReflectMethod                   = "java/lang/reflect/Method"
	Parameter                       = "java/lang/reflect/Parameter"
	RecordComponent                 = "java/lang/reflect/RecordComponent"
	BigInteger                      = "java/math/BigInteger"
	BindException                   = "java/net/BindException"
	ConnectException                = "java/net/ConnectException"
	Inet4Address                    = "java/net/Inet4Address"
	Inet6Address                    = "java/net/Inet6Address"
	Address6Holder                  = "java/net/Inet6Address$Inet6AddressHolder"
	InetAddress                     = "java/net/InetAddress"
	AddressHolder                   = "java/net/InetAddress$InetAddressHolder"
	InterfaceAddress                = "java/net/InterfaceAddress"
	NetworkInterface                = "java/net/NetworkInterface"
	NoRouteToHostException          = "java/net/NoRouteToHostException"
	PortUnreachableException        = "java/net/PortUnreachableException"
	ProtocolException               = "java/net/ProtocolException"
	SocketException                 = "java/net/SocketException"
	UnknownHostException            = "java/net/UnknownHostException"
	DirectByteBuffer                = "java/nio/DirectByteBuffer"
	Charset                         = "java/nio/charset/Charset"
	Duration                        = "java/time/Duration"
	Instant                         = "java/time/Instant"
	OffsetDateTime                  = "java/time/OffsetDateTime"
	ZonedDateTime                   = "java/time/ZonedDateTime"
	ArrayList                       = "java/util/ArrayList"
	Collection                      = "java/util/Collection"
	Date                            = "java/util/Date"
	Enumeration                     = "java/util/Enumeration"
	Iterator                        = "java/util/Iterator"
	LinkedHashMap                   = "java/util/LinkedHashMap"
	LinkedHashSet                   = "java/util/LinkedHashSet"
	List                            = "java/util/List"
	Map                             = "java/util/Map"
	MapEntry                        = "java/util/Map$Entry"
	Set                             = "java/util/Set"
	AbstractOwnableSynchronizer     = "java/util/concurrent/locks/AbstractOwnableSynchronizer"
	BaseStream                      = "java/util/stream/BaseStream"
	DataFormatException             = "java/util/zip/DataFormatException"
	InternalForeignPackage          = "jdk/internal/foreign"
	InternalLayoutPackage           = "jdk/internal/foreign/layout"
	JshellMain                      = "jdk/internal/jshell/tool/JShellToolProvider"
	InternalLoaderPackage           = "jdk/internal/loader"
	AppClassLoader                  = "jdk/internal/loader/ClassLoaders$AppClassLoader"
	PlatformClassLoader             = "jdk/internal/loader/ClassLoaders$PlatformClassLoader"
	NativeLibraries                 = "jdk/internal/loader/NativeLibraries"
	ScopedAnnotation                = "jdk/internal/misc/ScopedMemoryAccess$Scoped"
	UnsafeConstants                 = "jdk/internal/misc/UnsafeConstants"
	InternalReflectPackage          = "jdk/internal/reflect"
	CallerSensitiveAnnotation       = "jdk/internal/reflect/CallerSensitive"
	ConstantPool                    = "jdk/internal/reflect/ConstantPool"
	MethodAccessorImpl              = "jdk/internal/reflect/MethodAccessorImpl"
	StackChunk                      = "jdk/internal/vm/StackChunk"
	ThreadSnapshot                  = "jdk/internal/vm/ThreadSnapshot"
	ThreadLock                      = "jdk/internal/vm/ThreadSnapshot$ThreadLock"
	ChangesCurrentThreadAnnotation  = "jdk/internal/vm/annotation/ChangesCurrentThread"
	ContendedAnnotation             = "jdk/internal/vm/annotation/Contended"
	DontInlineAnnotation            = "jdk/internal/vm/annotation/DontInline"
	ForceInlineAnnotation           = "jdk/internal/vm/annotation/ForceInline"
	HiddenAnnotation                = "jdk/internal/vm/annotation/Hidden"
	IntrinsicCandidateAnnotation    = "jdk/internal/vm/annotation/IntrinsicCandidate"
	ReservedStackAccessAnnotation   = "jdk/internal/vm/annotation/ReservedStackAccess"
	StableAnnotation                = "jdk/internal/vm/annotation/Stable"
	JavadocMain                     = "jdk/javadoc/internal/tool/Main"
	JimageMain                      = "jdk/tools/jimage/Main"
	JlinkMain                       = "jdk/tools/jlink/internal/Main"
	JmodMain                        = "jdk/tools/jmod/Main"
	SunInvokeUtilPackage            = "sun/invoke/util"
	LauncherHelper                  = "sun/launcher/LauncherHelper"
	ConnectionResetException        = "sun/net/ConnectionResetException"
	JwebserverMain                  = "sun/net/httpserver/simpleserver/JWebServer"
	DirectBuffer                    = "sun/nio/ch/DirectBuffer"
	UTF_8                           = "sun/nio/cs/UTF_8"
	RmiregistryMain                 = "sun/rmi/registry/RegistryImpl"
	MD5                             = "sun/security/provider/MD5"
	SHA                             = "sun/security/provider/SHA"
	SHA2                            = "sun/security/provider/SHA2"
	SHA5                            = "sun/security/provider/SHA5"
	JarsignerMain                   = "sun/security/tools/jarsigner/Main"
	KeytoolMain                     = "sun/security/tools/keytool/Main"
	JarMain                         = "sun/tools/jar/Main"
	SerialverMain                   = "sun/tools/serialver/SerialVer"
)

// The members with the role named.
const (
	ClassLoaderLoadClassName                   = "loadClass"
	ClassLoaderLoadClassDescriptor             = "(Ljava/lang/String;)Ljava/lang/Class;"
	ObjectCloneName                            = "clone"
	ObjectCloneDescriptor                      = "()Ljava/lang/Object;"
	ObjectFinalizeName                         = "finalize"
	ObjectFinalizeDescriptor                   = "()V"
	ThrowableAddSuppressedName                 = "addSuppressed"
	ThrowableAddSuppressedDescriptor           = "(Ljava/lang/Throwable;)V"
	ThrowableFillInStackTraceName              = "fillInStackTrace"
	ThrowableFillInStackTraceDescriptor        = "(I)Ljava/lang/Throwable;"
	VersionPropsRuntimeVersionName             = "java_runtime_version"
	VersionPropsRuntimeVersionDescriptor       = "Ljava/lang/String;"
	VersionPropsLauncherName                   = "launcher_name"
	VersionPropsLauncherDescriptor             = "Ljava/lang/String;"
	VersionPropsPrintName                      = "print"
	VersionPropsPrintDescriptor                = "(Z)V"
	PropertiesGetPropertyName                  = "getProperty"
	PropertiesGetPropertyDescriptor            = "(Ljava/lang/String;)Ljava/lang/String;"
	VMGetSavedPropertyName                     = "getSavedProperty"
	VMGetSavedPropertyDescriptor               = "(Ljava/lang/String;)Ljava/lang/String;"
	LauncherHelperCheckAndLoadMainName         = "checkAndLoadMain"
	LauncherHelperCheckAndLoadMainDescriptor   = "(ZILjava/lang/String;)Ljava/lang/Class;"
	LauncherHelperDescribeModuleName           = "describeModule"
	LauncherHelperDescribeModuleDescriptor     = "(Ljava/lang/String;)V"
	LauncherHelperListModulesName              = "listModules"
	LauncherHelperListModulesDescriptor        = "()V"
	LauncherHelperMakePlatformStringName       = "makePlatformString"
	LauncherHelperMakePlatformStringDescriptor = "(Z[B)Ljava/lang/String;"
	LauncherHelperShowSettingsName             = "showSettings"
	LauncherHelperShowSettingsDescriptor       = "(ZLjava/lang/String;JJJ)V"
)

// The fields.
const (
	_ Field = iota
	AESCryptLastKey
	AbstractOwnableSynchronizerExclusiveOwnerThread
	Address6HolderIpaddress
	Address6HolderScopeId
	Address6HolderScopeIdSet
	Address6HolderScopeIfname
	Address6HolderScopeIfnameSet
	Address6State
	AddressHolderAddress
	AddressHolderFamily
	AddressHolderHostName
	AddressHolderOriginalHostName
	AddressState
	ArrayListElements
	ArrayListSize
	AttributeBirthtimeAvailable
	AttributeStAtimeNsec
	AttributeStAtimeSec
	AttributeStBirthtimeNsec
	AttributeStBirthtimeSec
	AttributeStCtimeNsec
	AttributeStCtimeSec
	AttributeStDev
	AttributeStGid
	AttributeStIno
	AttributeStMode
	AttributeStMtimeNsec
	AttributeStMtimeSec
	AttributeStNlink
	AttributeStRdev
	AttributeStSize
	AttributeStUid
	BigIntegerMag
	BigIntegerSignum
	BooleanFalse
	BooleanTrue
	BoxCache
	BoxValue
	BufferAddress
	BufferCapacity
	BuiltinClassLoaderUcp
	CBCR
	CallRegsArguments
	CallRegsResults
	CallSiteTarget
	CipherBlockSize
	CipherEmbeddedCipher
	ClassFrameInfoClassOrMemberName
	ClassFrameInfoFlags
	ClassLoaderName
	ClassLoaderNameAndId
	ClassLoaderParallelLockMap
	ClassLoaderParent
	ClassLoaderScl
	ClassLoaderUnnamedModule
	ClassLoadersPlatformLoader
	ClassName
	CompTimeMonitoringSupport
	ConcurrentHashMapProcessors
	ContinuationScope
	ContinuationTail
	CounterModeCounter
	CounterModeEncryptedCounter
	CounterModeUsed
	CurrentThreadCpuTimeSupport
	DateTimeTextProviderCache
	DefaultFileSystemProviderInstance
	DescriptorAppend
	DescriptorErr
	DescriptorIn
	DescriptorNumber
	DescriptorOut
	DigestBlockSize
	DigestState
	DirectivesClassEnabled
	DirectivesClasses
	DirectivesDeflt
	DirectivesPackageEnabled
	DirectivesPackages
	DurationNanos
	DurationSeconds
	ElementClassLoaderName
	ElementDeclaringClass
	ElementDeclaringClassObject
	ElementFileName
	ElementLineNumber
	ElementMethodName
	ElementModuleName
	ElementModuleVersion
	EnumName
	FileFs
	FileNameCharset
	FilePath
	FormatterDfs
	GcNotificationSupport
	HashMapSize
	ImmutableCollectionsReverse
	ImmutableCollectionsSalt32l
	InflaterInputConsumed
	InflaterOutputConsumed
	InstantNanos
	InstantSeconds
	InterfaceAddressAddress
	InterfaceAddressBroadcast
	InterfaceAddressMaskLength
	InterfaceAddrs
	InterfaceBindings
	InterfaceChilds
	InterfaceDisplayName
	InterfaceIndex
	InterfaceName
	InterfaceParent
	InterfaceVirtual
	LambdaFormVmentry
	LauncherHelperIsStaticMain
	LauncherHelperNoArgMain
	LibraryHandle
	LibraryJniVersion
	LibraryPathsOfUser
	LocaleDefault
	LocaleDefaultDisplay
	LocaleDefaultFormat
	LocaleServiceProviderPoolPoolOfPools
	ManifestAttr
	MemberNameClazz
	MemberNameFlags
	MemberNameMethod
	MemberNameName
	MemberNameType
	MemoryBeanName
	MethodHandleForm
	MethodHandleType
	MethodTypePtypes
	MethodTypeRtype
	MirrorClassData
	MirrorClassLoader
	MirrorComponentType
	MirrorModifiers
	MirrorModule
	MirrorPrimitive
	MirrorProtectionDomain
	ModuleLoader
	ModuleName
	MountDir
	MountFstype
	MountName
	MountOpts
	MutableBigIntegerIntLen
	MutableBigIntegerOffset
	MutableBigIntegerValue
	NativeEntryPointStub
	ObjectMonitorUsageSupport
	OptionOriginDefault
	OptionOriginVmCreation
	OtherThreadCpuTimeSupport
	ParameterExecutable
	ParameterIndex
	ParameterModifiers
	ParameterName
	PoolConstantPoolOop
	ProcessInfoArguments
	ProcessInfoCommand
	ProcessInfoCommandLine
	ProcessInfoStartTime
	ProcessInfoTotalTime
	ProcessInfoUser
	PropertiesMap
	PropertyCount
	PropertyDisplayCountry
	PropertyDisplayLanguage
	PropertyDisplayScript
	PropertyDisplayVariant
	PropertyFileSeparator
	PropertyFormatCountry
	PropertyFormatLanguage
	PropertyFormatScript
	PropertyFormatVariant
	PropertyJavaIoTmpdir
	PropertyLineSeparator
	PropertyNativeEncoding
	PropertyOsArch
	PropertyOsName
	PropertyOsVersion
	PropertyPathSeparator
	PropertySunArchDataModel
	PropertySunCpuEndian
	PropertySunIoUnicodeEncoding
	PropertySunJnuEncoding
	PropertyUserDir
	PropertyUserHome
	PropertyUserName
	RawLibraryHandle
	ReferenceDiscovered
	ReferenceNext
	ReferenceReferent
	ReflectedAccessor
	ReflectedAnnotationDefault
	ReflectedAnnotations
	ReflectedClazz
	ReflectedExceptionTypes
	ReflectedModifiers
	ReflectedName
	ReflectedParameterAnnotations
	ReflectedParameterTypes
	ReflectedReturnType
	ReflectedSignature
	ReflectedSlot
	ReflectedTrustedFinal
	ReflectedType
	ReflectedTypeAnnotations
	ReflectionFactoryConfig
	ResolvedMethodNameVmholder
	SoftReferenceClock
	SoftReferenceTimestamp
	StackChunkBottom
	StackChunkSize
	StackFrameInfoBci
	StackFrameInfoName
	StackFrameInfoType
	StaticPropertyJavaIoTmpdir
	StaticPropertyJavaLibraryPath
	StaticPropertyNativeEncoding
	StaticPropertyOsVersion
	StaticPropertySunJnuEncoding
	StaticPropertyUserCountry
	StaticPropertyUserCountryDisplay
	StaticPropertyUserCountryFormat
	StaticPropertyUserDir
	StaticPropertyUserHome
	StaticPropertyUserLanguage
	StaticPropertyUserLanguageDisplay
	StaticPropertyUserLanguageFormat
	StaticPropertyUserName
	StaticPropertyUserScript
	StaticPropertyUserScriptDisplay
	StaticPropertyUserScriptFormat
	StaticPropertyUserVariant
	StaticPropertyUserVariantDisplay
	StaticPropertyUserVariantFormat
	StoreFBavail
	StoreFBfree
	StoreFBlocks
	StoreFFrsize
	StreamDescriptor
	StringCoder
	StringValue
	SynchronizerUsageSupport
	SystemErr
	SystemIn
	SystemInitialErr
	SystemOut
	SystemPropertyTable
	SystemPropsCustomTmpdir
	TerminatorHandler
	ThreadAllocatedMemorySupport
	ThreadContentionMonitoringSupport
	ThreadContextClassLoader
	ThreadEetop
	ThreadHolder
	ThreadHolderDaemon
	ThreadHolderPriority
	ThreadHolderStackSize
	ThreadHolderTerminatingThreadLocals
	ThreadHolderThreadStatus
	ThreadIdentifiersNextTidOffset
	ThreadInterrupted
	ThreadLockDepth
	ThreadLockObj
	ThreadName
	ThreadNioBlocker
	ThreadParkBlocker
	ThreadScopedValueBindings
	ThreadSnapshotBlockerObject
	ThreadSnapshotBlockerTypeOrdinal
	ThreadSnapshotCarrierThread
	ThreadSnapshotLocks
	ThreadSnapshotName
	ThreadSnapshotStackTrace
	ThreadSnapshotThreadStatus
	ThreadThreadLocals
	ThreadTid
	ThrowableBacktrace
	ThrowableCause
	ThrowableDepth
	ThrowableDetailMessage
	ThrowableStackTrace
	ThrowableSuppressedExceptions
	ThrowableSuppressedSentinel
	ThrowableUnassignedStack
	URLClassPathLoaders
	UTF_8Instance
	UnixFileSystemProviderTheFileSystem
	UnixFileSystemUserDir
	UnixSystemGid
	UnixSystemGroups
	UnixSystemUid
	UnixSystemUsername
	UnsafeConstantsAddressSize0
	UnsafeConstantsPageSize
	UnsafeConstantsUnalignedAccess
	VMDirectMemory
	VMSavedProps
	VMStorageIndex
	VMStorageType
	VirtualThreadCarrierThread
	VirtualThreadCont
	VirtualThreadNext
	VirtualThreadNotified
	VirtualThreadOnWaitingList
	VirtualThreadState
	VirtualThreadTimeout
	WalkClassInfoOnly
	WalkFillLiveStackFrames
	WalkShowHiddenFrames
	ZoneOffsetSeconds
)

// The methods. None is any that the table lacks.
const (
	None Method = iota
	AbstractStackWalkerDoStackWalk
	AppendToClassPath
	AttributesGetValue
	AutoCloseableClose
	BaseStreamIterator
	BooleanGetBoolean
	BooleanValueOf
	ByteValueOf
	CharacterValueOf
	CharsetForName
	CipherDecryptBlock
	CipherEncryptBlock
	ClassLoaderFindNative
	ClassLoaderHelperParsePath
	ClassLoaderLoadClass
	CollectionToArray
	CollectorBeanGetInfoBuilder
	CollectorBeanNotify
	ContinuationEnter
	DateFrom
	DateToInstant
	DescriptorGetAppend
	DigestBaseImplCompress
	DoubleValueOf
	DurationOfNanos
	EnumValueOf
	EnumerationAsIterator
	FinalizerRegister
	FloatValueOf
	HandlesFindMethodHandleType
	HandlesLinkCallSite
	HandlesLinkDynamicConstant
	HandlesLinkMethod
	HandlesLinkMethodHandleConstant
	InputStreamRead
	InputStreamReadByte
	InstantFrom
	InstantOf
	InstrumentationAgentmain
	InstrumentationPremain
	InstrumentationTransform
	IntegerValueOf
	InterruptibleInterrupt
	InterruptiblePostInterrupt
	IterableIterator
	IteratorHasNext
	IteratorNext
	JarFileGetManifest
	LauncherHelperCheckAndLoadMain
	ListSet
	LocaleInitDefault
	LongValueOf
	MapClear
	MapEntryKey
	MapEntrySet
	MapEntryValue
	MapPut
	MapRemove
	ModulesTransformedByAgent
	NativeLibrariesGetFromClass
	NewAppClassLoader
	NewArrayList
	NewAssertionStatusDirectives
	NewBigInteger
	NewDirectByteBuffer
	NewExceptionInInitializerError
	NewFileNotFoundException
	NewGarbageCollectorExtImpl
	NewGarbageCollectorImpl
	NewGcInfo
	NewInetSocketAddress
	NewInputStreamReader
	NewInstrumentation
	NewInteger
	NewInvocationTargetException
	NewJarFile
	NewLinkedHashMap
	NewLinkedHashSet
	NewMemoryManagerImpl
	NewMemoryPoolImpl
	NewMemoryUsage
	NewNumberedThread
	NewString
	NewSystemOut
	NewSystemThreadGroup
	NewThread
	NewThreadGroup
	NewThreadInfo
	NewThrowable
	NewThrowableWithCause
	NewThrowableWithMessage
	NewURLClassPath
	NewUnixException
	NewUnixFileSystem
	NewVMFlag
	NewWeakReference
	ObjectToString
	OffsetDateTimeOf
	OutputStreamWrite
	OutputStreamWriteByte
	PrintStreamPrintln
	PropertiesClone
	PropertiesRemove
	QuicksortTryMergeRuns
	ShortValueOf
	ShutdownShutdown
	SignalDispatch
	SorterForkSorter
	StackTraceElementOf
	StringGetBytes
	SystemGetProperty
	SystemInitPhase1
	SystemInitPhase2
	SystemInitPhase3
	SystemNewPrintStream
	SystemPropsIsBadIoTmpdir
	TerminatingThreadLocalThreadTerminated
	TerminatorSetup
	ThreadDispatchUncaughtException
	ThreadExit
	ThreadGetAllThreads
	ThreadRun
	ThrowableGetCause
	ThrowableGetMessage
	ThrowableGetStackTrace
	ThrowablePrintStackTrace
	URLClassPathCloseLoaders
	ZipFileClose
	ZoneOffsetFrom
	ZoneOffsetOf
	ZonedDateTimeOf
	AbstractStackWalkerCallStackWalk
	AbstractStackWalkerFetchStackFrames
	AbstractStackWalkerSetContinuation
	AddressIsIPv4Available
	AddressIsIPv6Supported
	Adler32UpdateBuffer
	Adler32UpdateByte
	Adler32UpdateBytes
	ArraysCopyOf
	ArraysCopyOfRange
	ArraysEquals
	ArraysFill
	ArraysVectorizedHashCode
	ArraysVectorizedMismatch
	AskClassArchive
	Base64DecodeBlock
	Base64EncodeBlock
	BigDivideByInt
	BigModPow
	BigMultiply
	BigSquare
	BitCast
	BootLoaderGetSystemPackageLocation
	BootLoaderGetSystemPackageNames
	BootLoaderSetUnnamedModule
	CBCDecrypt
	CBCEncrypt
	CRC32CUpdateBuffer
	CRC32CUpdateBytes
	CRC32UpdateBuffer
	CRC32UpdateByte
	CRC32UpdateBytes
	ChaCha20Block
	ChannelAllocationGranularity
	ChannelAvailable
	ChannelClose
	ChannelCloseIntFD
	ChannelForce
	ChannelIsOther
	ChannelLock
	ChannelMap
	ChannelPreClose
	ChannelPread
	ChannelPwrite
	ChannelRead
	ChannelReadVector
	ChannelRelease
	ChannelSeek
	ChannelSetDirect
	ChannelSize
	ChannelTransferFrom
	ChannelTransferTo
	ChannelTruncate
	ChannelUnmap
	ChannelWrite
	ChannelWriteVector
	CheckIndex
	ClassCast
	ClassDesiredAssertionStatus
	ClassForName
	ClassGetClassAccessFlagsRaw
	ClassGetClassFileVersion
	ClassGetConstantPool
	ClassGetDeclaredClasses
	ClassGetDeclaredConstructors
	ClassGetDeclaredFields
	ClassGetDeclaredMethods
	ClassGetDeclaringClass
	ClassGetEnclosingMethod
	ClassGetGenericSignature
	ClassGetInterfaces
	ClassGetNestHost
	ClassGetNestMembers
	ClassGetPermittedSubclasses
	ClassGetPrimitiveClass
	ClassGetRawAnnotations
	ClassGetRawTypeAnnotations
	ClassGetRecordComponents
	ClassGetSimpleBinaryName
	ClassGetSuperclass
	ClassInitClassName
	ClassIsAssignableFrom
	ClassIsHidden
	ClassIsInstance
	ClassIsRecord
	ClassLoaderFindBootstrapClass
	ClassLoaderFindLoadedClass
	ClassLoaderRetrieveDirectives
	CodingCountPositives
	CodingEncodeAsciiArray
	CodingEncodeISOArray
	CollectorBeanFillGcAttributeInfo
	CollectorBeanGetCollectionCount
	CollectorBeanGetCollectionTime
	CollectorBeanGetLastGcInfo
	CollectorBeanGetNumGcExtAttributes
	CollectorBeanSetNotificationEnabled
	ConsoleEcho
	ConsoleIsTerminal
	ConsoleTerminalStatus
	ContinuationDoYield
	ContinuationEnterSpecial
	ContinuationIsPinned
	ContinuationIsSupported
	ContinuationPin
	ContinuationUnpin
	CounterModeCrypt
	DatagramDisconnect
	DatagramDup
	DatagramRead
	DatagramReadVector
	DatagramReceive
	DatagramSend
	DatagramWrite
	DatagramWriteVector
	DefineByLookup
	DefineFromArray
	DefineFromBuffer
	DeflateBufferToBuffer
	DeflateBufferToBytes
	DeflateBytesToBuffer
	DeflateBytesToBytes
	DeflaterEnd
	DeflaterGetAdler
	DeflaterInit
	DeflaterReset
	DeflaterSetDictionary
	DeflaterSetDictionaryBuffer
	DescriptorCleanupClose
	DescriptorClose
	DescriptorGetHandle
	DescriptorSync
	DigestBlock
	DigestBlocks
	ECBDecrypt
	ECBEncrypt
	EPollCreate
	EPollCtl
	EPollDataOffset
	EPollEventSize
	EPollEventsOffset
	EPollWait
	EventFDCreate
	EventFDSet
	ExecutableGetParameters
	ExecutableGetTypeAnnotationBytes
	FileCanonicalize
	FileCheckAccess
	FileCreateDirectory
	FileCreateFileExclusively
	FileDelete
	FileGetBooleanAttributes
	FileGetLastModifiedTime
	FileGetLength
	FileGetNameMax
	FileGetSpace
	FileKeyInit
	FileList
	FileRename
	FileSetLastModifiedTime
	FileSetPermission
	FileSetReadOnly
	FinalizerIsEnabled
	FinalizerReportComplete
	ForeignLinkerSupportIsSupported
	FreeDowncallStub
	FreeUpcallStub
	GCMaxObjectInspectionAge
	GHASHProcessBlocks
	HandleInvoke
	HandlesExpand
	HandlesGetMemberVMInfo
	HandlesGetNamedCon
	HandlesInit
	HandlesIsCompileConstant
	HandlesObjectFieldOffset
	HandlesProfileBoolean
	HandlesResolve
	HandlesSetCallSiteTarget
	HandlesStaticFieldBase
	HandlesStaticFieldOffset
	HighestEphemeralPort
	IOUtilConfigureBlocking
	IOUtilDrain
	IOUtilDrain1
	IOUtilFdLimit
	IOUtilFdVal
	IOUtilIovMax
	IOUtilMakePipe
	IOUtilSetfdVal
	IOUtilWrite1
	IOUtilWritevMax
	ISOEncoderEncodeISOArray
	InflateBufferToBuffer
	InflateBufferToBytes
	InflateBytesToBuffer
	InflateBytesToBytes
	InflaterEnd
	InflaterGetAdler
	InflaterInit
	InflaterReset
	InflaterSetDictionary
	InflaterSetDictionaryBuffer
	InheritedAddressFamily
	InheritedClose
	InheritedDup
	InheritedDup2
	InheritedInetPeerAddress
	InheritedIsConnected
	InheritedOpen
	InheritedPeerPort
	InheritedSoType
	InheritedUnixPeerAddress
	InitDrawingIDs
	InitStackTraceElement
	InitStackTraceElements
	InstrumentationAppendToClassLoaderSearch
	InstrumentationGetAllLoadedClasses
	InstrumentationGetInitiatedClasses
	InstrumentationGetObjectSize
	InstrumentationIsModifiableClass
	InstrumentationIsRetransformClassesSupported
	InstrumentationJarFile
	InstrumentationLoadAgent
	InstrumentationRetransformClasses
	InstrumentationSetHasRetransformableTransformers
	InstrumentationSetHasTransformers
	IntegerBitCount
	IntegerCompare
	IntegerCompareUnsigned
	IntegerCompress
	IntegerDivideUnsigned
	IntegerExpand
	IntegerLeadingZeros
	IntegerRemainderUnsigned
	IntegerReverseBytes
	IntegerRotateLeft
	IntegerRotateRight
	IntegerTrailingZeros
	InterfaceBoundInetAddress
	InterfaceGetAll
	InterfaceGetByIndex
	InterfaceGetByInetAddress
	InterfaceGetByName
	InterfaceGetMTU
	InterfaceGetMacAddr
	InterfaceIsLoopback
	InterfaceIsP2P
	InterfaceIsUp
	InterfaceSupportsMulticast
	InvokeBasic
	Latin1CompareTo
	Latin1Equals
	Latin1IndexOf
	Latin1IndexOfChar
	Latin1InflateToBytes
	Latin1InflateToChars
	LinkToInterface
	LinkToNative
	LinkToSpecial
	LinkToStatic
	LinkToVirtual
	LinuxBufferedCopy
	LinuxDirectCopy
	LinuxEndmntent
	LinuxGetmntent
	LinuxPosixFadvise
	LinuxSetmntent
	LongCompress
	LongExpand
	LowestEphemeralPort
	MakeDowncallStub
	MakeUpcallStub
	MappedForce
	MappedIsLoaded
	MappedLoad
	MappedUnload
	MathAbs
	MathAddExact
	MathCeil
	MathExp
	MathFMA
	MathFloor
	MathLog
	MathMax
	MathMin
	MathMultiplyExact
	MathMultiplyHigh
	MathPow
	MathRint
	MathRound
	MathSqrt
	MathSubtractExact
	MathUnsignedMultiplyHigh
	MemoryBeanGetAllManagers
	MemoryBeanGetAllPools
	MemoryBeanGetCollectionUsage
	MemoryBeanGetManagersOfPool
	MemoryBeanGetMemoryUsage
	MemoryBeanGetPeakUsage
	MemoryBeanGetPoolsOfManager
	MemoryBeanGetUsage
	MemoryBeanResetPeakUsage
	MemoryBeanSetVerboseGC
	ModuleAddExports
	ModuleAddExportsToAll
	ModuleAddExportsToAllUnnamed
	ModuleAddReads
	ModuleDefineModule
	NativeImageBufferGetNativeMap
	NativeLibrariesFindBuiltinLib
	NativeLibrariesLoad
	NativeLibrariesUnload
	NativeLibraryFindEntry
	NativeThreadCurrent
	NativeThreadKeepsSignals
	NativeThreadSignal
	NetAccept
	NetAvailable
	NetBind
	NetBlockOrUnblock4
	NetBlockOrUnblock6
	NetCanIPv6SocketJoinIPv4Group
	NetCanJoin6WithIPv4Group
	NetCanUseIPv6OptionsWithIPv4LocalAddress
	NetCheckConnect
	NetConnect
	NetDiscardOOB
	NetFallbackDomain
	NetGetIntOption
	NetGetInterface4
	NetGetInterface6
	NetIsExclusiveBindAvailable
	NetIsIPv6Available
	NetIsReusePortAvailable
	NetJoinOrDrop4
	NetJoinOrDrop6
	NetListen
	NetLocalInetAddress
	NetLocalPort
	NetPoll
	NetPollConnect
	NetPollconnValue
	NetPollerrValue
	NetPollhupValue
	NetPollinValue
	NetPollnvalValue
	NetPolloutValue
	NetRemoteInetAddress
	NetRemotePort
	NetSendOOB
	NetSetIntOption
	NetSetInterface4
	NetSetInterface6
	NetShouldSetBothIPv4AndIPv6Options
	NetShouldShutdownWriteBeforeClose
	NetShutdown
	NetSocket
	Nothing
	NullPointerMessage
	ObjectClone
	ObjectGetClass
	ObjectHashCode
	ObjectInit
	ObjectNotify
	ObjectNotifyAll
	ObjectStreamClassHasStaticInitializer
	ObjectWait
	OptionGetDontFragment
	OptionGetIncomingNapiId
	OptionGetKeepAliveIntvl
	OptionGetKeepAliveProbes
	OptionGetKeepAliveTime
	OptionGetQuickAck
	OptionIsSupported
	OptionPeerCredentials
	OptionSetDontFragment
	OptionSetKeepAliveIntvl
	OptionSetKeepAliveProbes
	OptionSetKeepAliveTime
	OptionSetQuickAck
	OptionSupportsNapiID
	PerfCreateByteArray
	PerfCreateLong
	PerfHighResCounter
	PerfHighResFrequency
	PlatformProperties
	PoolGetClassAt
	PoolGetClassAtIfLoaded
	PoolGetClassRefIndexAt
	PoolGetDoubleAt
	PoolGetFieldAt
	PoolGetFieldAtIfLoaded
	PoolGetFloatAt
	PoolGetIntAt
	PoolGetLongAt
	PoolGetMemberRefInfoAt
	PoolGetMethodAt
	PoolGetMethodAtIfLoaded
	PoolGetNameAndTypeRefIndexAt
	PoolGetNameAndTypeRefInfoAt
	PoolGetSize
	PoolGetStringAt
	PoolGetTagAt
	PoolGetUTF8At
	PreferencesChmod
	PreferencesLockFile
	PreferencesUnlockFile
	PreviewFeaturesIsPreviewEnabled
	ProcessEnvironmentEnviron
	ProcessForkAndExec
	ProcessHandleDestroy
	ProcessHandleGetCurrentPid
	ProcessHandleGetProcessPids
	ProcessHandleIsAlive
	ProcessHandleParent
	ProcessHandleWaitForProcessExit
	ProcessInfoFill
	ProcessInit
	ProxySelectorInit
	QuicksortInts
	QuicksortPartition
	QuicksortSmall
	RawNativeLibrariesLoad
	RawNativeLibrariesUnload
	ReachabilityFence
	ReferenceClear
	ReferenceGet
	ReferenceHasPending
	ReferenceRefersTo
	ReferenceTakePending
	ReferenceWaitForPending
	ReflectArrayGet
	ReflectArrayGetLength
	ReflectArrayGetPrimitive
	ReflectArrayMultiNew
	ReflectArrayNew
	ReflectArraySet
	ReflectArraySetPrimitive
	ReflectFieldGetTypeAnnotationBytes
	ReflectInvoke
	ReflectMethodInvoke
	ReflectNewInstance
	ReflectionAreNestMates
	ReflectionGetCallerClass
	ReflectionGetClassAccessFlags
	ResolverGetHostByAddr
	ResolverGetLocalHostName
	ResolverIsReachable4
	ResolverIsReachable6
	ResolverLookUp4
	ResolverLookUp6
	RunWithScopedValues
	RuntimeAvailableProcessors
	RuntimeBeanGetAvailableProcessors
	RuntimeBeanGetDaemonThreadCount
	RuntimeBeanGetLiveThreadCount
	RuntimeBeanGetPeakThreadCount
	RuntimeBeanGetProcessId
	RuntimeBeanGetStartupTime
	RuntimeBeanGetTotalClassCount
	RuntimeBeanGetTotalCompileTime
	RuntimeBeanGetTotalThreadCount
	RuntimeBeanGetUnloadedClassCount
	RuntimeBeanGetUptime
	RuntimeBeanGetVerboseClass
	RuntimeBeanGetVerboseGC
	RuntimeBeanGetVersion
	RuntimeBeanGetVmArguments
	RuntimeBeanInitOptionalSupportFields
	RuntimeBeanSetVerboseClass
	RuntimeFreeMemory
	RuntimeGC
	RuntimeMaxMemory
	RuntimeTotalMemory
	ScopedMemoryAccessCloseScope
	SelectorPoll
	ShortReverseBytes
	ShutdownBeforeHalt
	ShutdownHalt
	SignalFind
	SignalHandle
	SignalRaise
	SockaddrFamily4
	SockaddrFamily6
	SockaddrOffsetFamily
	SockaddrOffsetSin4Addr
	SockaddrOffsetSin4Port
	SockaddrOffsetSin6Addr
	SockaddrOffsetSin6FlowInfo
	SockaddrOffsetSin6Port
	SockaddrOffsetSin6ScopeId
	SockaddrSizeofFamily
	SockaddrSizeofSockAddr4
	SockaddrSizeofSockAddr6
	SocketRead
	SocketReadVector
	SocketWrite
	SocketWriteVector
	StackFrameInfoExpand
	StackStreamFactoryCheckStackWalkModes
	StreamAvailable
	StreamIsRegularFile
	StreamLength
	StreamOpenInput
	StreamOpenOutput
	StreamOpenRandomAccess
	StreamPosition
	StreamRead
	StreamReadBytes
	StreamSeek
	StreamSetLength
	StreamSkip
	StreamWrite
	StreamWriteBytes
	StringIntern
	SystemArraycopy
	SystemBeanGetCommittedVirtualMemorySize
	SystemBeanGetCpuLoad
	SystemBeanGetFreeMemorySize
	SystemBeanGetFreeSwapSpaceSize
	SystemBeanGetHostConfiguredCpuCount
	SystemBeanGetHostOnlineCpuCount
	SystemBeanGetHostTotalCpuTicks
	SystemBeanGetMaxFileDescriptorCount
	SystemBeanGetOpenFileDescriptorCount
	SystemBeanGetProcessCpuLoad
	SystemBeanGetProcessCpuTime
	SystemBeanGetSingleCpuLoad
	SystemBeanGetTotalMemorySize
	SystemBeanGetTotalSwapSize
	SystemBeanGetTotalSwapSpaceSize
	SystemBeanIsContainerized
	SystemBeanIsUseContainerSupport
	SystemCurrentTimeMillis
	SystemIdentityHashCode
	SystemMapLibraryName
	SystemNanoTime
	SystemSetErr
	SystemSetIn
	SystemSetOut
	ThreadBeanDumpThreads
	ThreadBeanFindDeadlockedThreads
	ThreadBeanFindMonitorDeadlockedThreads
	ThreadBeanGetThreadAllocatedMemory
	ThreadBeanGetThreadInfo
	ThreadBeanGetThreadTotalCpuTime
	ThreadBeanGetThreadUserCpuTime
	ThreadBeanGetThreads
	ThreadBeanGetThreadsAllocatedMemory
	ThreadBeanGetThreadsTotalCpuTime
	ThreadBeanGetThreadsUserCpuTime
	ThreadBeanGetTotalThreadAllocatedMemory
	ThreadBeanIsThreadAllocatedMemoryEnabled
	ThreadBeanIsThreadContentionMonitoringEnabled
	ThreadBeanIsThreadCpuTimeEnabled
	ThreadBeanResetContentionTimes
	ThreadBeanResetPeakThreadCount
	ThreadBeanSetThreadAllocatedMemoryEnabled
	ThreadBeanSetThreadContentionMonitoringEnabled
	ThreadBeanSetThreadCpuTimeEnabled
	ThreadClearInterruptEvent
	ThreadCurrent
	ThreadCurrentCarrier
	ThreadDumpThreads
	ThreadEnsureMaterializedForStackWalk
	ThreadFindScopedValueBindings
	ThreadGetNextThreadIdOffset
	ThreadGetStackTrace
	ThreadGetThreads
	ThreadHoldsLock
	ThreadInterrupt
	ThreadOnSpinWait
	ThreadScopedValueCache
	ThreadSetCurrent
	ThreadSetNativeName
	ThreadSetPriority
	ThreadSetScopedValueCache
	ThreadSleepNanos
	ThreadSnapshotCreate
	ThreadStart
	ThreadYield
	ThrowableFillInStackTrace
	TimeZoneGetSystemGMTOffsetID
	TimeZoneGetSystemTimeZoneID
	UTF16CompareTo
	UTF16CompressBytes
	UTF16CompressChars
	UTF16GetChar
	UTF16IndexOfChar
	UTF16IndexOfLatin1Unsafe
	UTF16IndexOfUnsafe
	UTF16PutChar
	UnixAccess
	UnixChmod
	UnixChown
	UnixClose
	UnixClosedir
	UnixDomainAccept
	UnixDomainBind
	UnixDomainConnect
	UnixDomainInit
	UnixDomainLocalAddress
	UnixDomainSocket
	UnixDup
	UnixFchmod
	UnixFchmodat
	UnixFchmodatNoFollowSupported
	UnixFchown
	UnixFdopendir
	UnixFgetxattr
	UnixFlistxattr
	UnixFremovexattr
	UnixFsetxattr
	UnixFstat
	UnixFstatat
	UnixFutimens
	UnixGetcwd
	UnixGetgrgid
	UnixGetgrnam
	UnixGetlinelen
	UnixGetpwnam
	UnixGetpwuid
	UnixInit
	UnixLchown
	UnixLink
	UnixLstat
	UnixMkdir
	UnixMknod
	UnixOpen
	UnixOpenat
	UnixOpendir
	UnixRead
	UnixReaddir
	UnixReadlink
	UnixRealpath
	UnixRename
	UnixRenameat
	UnixRewind
	UnixRmdir
	UnixStat
	UnixStatvfs
	UnixStrerror
	UnixSymlink
	UnixSystemGetUnixInfo
	UnixUnlink
	UnixUnlinkat
	UnixUtimensat
	UnixWrite
	UnsafeAllocateInstance
	UnsafeAllocateMemory
	UnsafeAllocateUninitializedArray
	UnsafeArrayBaseOffset
	UnsafeArrayIndexScale
	UnsafeCompareAndExchange
	UnsafeCompareAndSet
	UnsafeCopyMemory
	UnsafeCopySwapMemory
	UnsafeDefineClass
	UnsafeEnsureClassInitialized
	UnsafeFreeMemory
	UnsafeFullFence
	UnsafeGet
	UnsafeGetAcquire
	UnsafeGetAndAdd
	UnsafeGetAndSet
	UnsafeGetLoadAverage
	UnsafeGetOpaque
	UnsafeGetVolatile
	UnsafeLoadFence
	UnsafeNamedFieldOffset
	UnsafeObjectFieldOffset
	UnsafePark
	UnsafePut
	UnsafePutOpaque
	UnsafePutRelease
	UnsafePutVolatile
	UnsafeReallocateMemory
	UnsafeSetMemory
	UnsafeShouldBeInitialized
	UnsafeStaticFieldBase
	UnsafeStaticFieldOffset
	UnsafeStoreFence
	UnsafeStoreStoreFence
	UnsafeThrowException
	UnsafeUnpark
	VMFlagGetAllFlagNames
	VMFlagGetFlags
	VMFlagGetInternalFlagCount
	VMGetNanoTimeAdjustment
	VMGetRuntimeArguments
	VMGetegid
	VMGeteuid
	VMGetgid
	VMGetuid
	VMLatestUserDefinedLoader
	VMProperties
	VarHandleAccess
	VectorSupportGetCPUFeatures
	VectorSupportGetMaxLaneCount
	VirtualThreadNotifyDebugger
	VirtualThreadPostPinnedEvent
	VirtualThreadTakeUnblocked
	WatchConfigureBlocking
	WatchEventOffsets
	WatchEventSize
	WatchInotifyAddWatch
	WatchInotifyInit
	WatchInotifyRmWatch
	WatchPoll
	WatchSocketpair
)

var fieldMembers = [...][]Member{
	AESCryptLastKey: {
		{"com/sun/crypto/provider/AESCrypt", "lastKey", "[B"},
	},
	AbstractOwnableSynchronizerExclusiveOwnerThread: {
		{"java/util/concurrent/locks/AbstractOwnableSynchronizer", "exclusiveOwnerThread", "Ljava/lang/Thread;"},
	},
	Address6HolderIpaddress: {
		{"java/net/Inet6Address$Inet6AddressHolder", "ipaddress", "[B"},
	},
	Address6HolderScopeId: {
		{"java/net/Inet6Address$Inet6AddressHolder", "scope_id", "I"},
	},
	Address6HolderScopeIdSet: {
		{"java/net/Inet6Address$Inet6AddressHolder", "scope_id_set", "Z"},
	},
	Address6HolderScopeIfname: {
		{"java/net/Inet6Address$Inet6AddressHolder", "scope_ifname", "Ljava/net/NetworkInterface;"},
	},
	Address6HolderScopeIfnameSet: {
		{"java/net/Inet6Address$Inet6AddressHolder", "scope_ifname_set", "Z"},
	},
	Address6State: {
		{"java/net/Inet6Address", "holder6", "Ljava/net/Inet6Address$Inet6AddressHolder;"},
	},
	AddressHolderAddress: {
		{"java/net/InetAddress$InetAddressHolder", "address", "I"},
	},
	AddressHolderFamily: {
		{"java/net/InetAddress$InetAddressHolder", "family", "I"},
	},
	AddressHolderHostName: {
		{"java/net/InetAddress$InetAddressHolder", "hostName", "Ljava/lang/String;"},
	},
	AddressHolderOriginalHostName: {
		{"java/net/InetAddress$InetAddressHolder", "originalHostName", "Ljava/lang/String;"},
	},
	AddressState: {
		{"java/net/InetAddress", "holder", "Ljava/net/InetAddress$InetAddressHolder;"},
	},
	ArrayListElements: {
		{"java/util/ArrayList", "elementData", "[Ljava/lang/Object;"},
	},
	ArrayListSize: {
		{"java/util/ArrayList", "size", "I"},
	},
	AttributeBirthtimeAvailable: {
		{"sun/nio/fs/UnixFileAttributes", "birthtime_available", "Z"},
	},
	AttributeStAtimeNsec: {
		{"sun/nio/fs/UnixFileAttributes", "st_atime_nsec", "J"},
	},
	AttributeStAtimeSec: {
		{"sun/nio/fs/UnixFileAttributes", "st_atime_sec", "J"},
	},
	AttributeStBirthtimeNsec: {
		{"sun/nio/fs/UnixFileAttributes", "st_birthtime_nsec", "J"},
	},
	AttributeStBirthtimeSec: {
		{"sun/nio/fs/UnixFileAttributes", "st_birthtime_sec", "J"},
	},
	AttributeStCtimeNsec: {
		{"sun/nio/fs/UnixFileAttributes", "st_ctime_nsec", "J"},
	},
	AttributeStCtimeSec: {
		{"sun/nio/fs/UnixFileAttributes", "st_ctime_sec", "J"},
	},
	AttributeStDev: {
		{"sun/nio/fs/UnixFileAttributes", "st_dev", "J"},
	},
	AttributeStGid: {
		{"sun/nio/fs/UnixFileAttributes", "st_gid", "I"},
	},
	AttributeStIno: {
		{"sun/nio/fs/UnixFileAttributes", "st_ino", "J"},
	},
	AttributeStMode: {
		{"sun/nio/fs/UnixFileAttributes", "st_mode", "I"},
	},
	AttributeStMtimeNsec: {
		{"sun/nio/fs/UnixFileAttributes", "st_mtime_nsec", "J"},
	},
	AttributeStMtimeSec: {
		{"sun/nio/fs/UnixFileAttributes", "st_mtime_sec", "J"},
	},
	AttributeStNlink: {
		{"sun/nio/fs/UnixFileAttributes", "st_nlink", "I"},
	},
	AttributeStRdev: {
		{"sun/nio/fs/UnixFileAttributes", "st_rdev", "J"},
	},
	AttributeStSize: {
		{"sun/nio/fs/UnixFileAttributes", "st_size", "J"},
	},
	AttributeStUid: {
		{"sun/nio/fs/UnixFileAttributes", "st_uid", "I"},
	},
	BigIntegerMag: {
		{"java/math/BigInteger", "mag", "[I"},
	},
	BigIntegerSignum: {
		{"java/math/BigInteger", "signum", "I"},
	},
	BooleanFalse: {
		{"java/lang/Boolean", "FALSE", "Ljava/lang/Boolean;"},
	},
	BooleanTrue: {
		{"java/lang/Boolean", "TRUE", "Ljava/lang/Boolean;"},
	},
	BoxCache: {
		{"java/lang/Byte$ByteCache", "cache", "[Ljava/lang/Byte;"},
		{"java/lang/Character$CharacterCache", "cache", "[Ljava/lang/Character;"},
		{"java/lang/Integer$IntegerCache", "cache", "[Ljava/lang/Integer;"},
		{"java/lang/Long$LongCache", "cache", "[Ljava/lang/Long;"},
		{"java/lang/Short$ShortCache", "cache", "[Ljava/lang/Short;"},
	},
	BoxValue: {
		{"java/lang/Boolean", "value", "Z"},
		{"java/lang/Byte", "value", "B"},
		{"java/lang/Character", "value", "C"},
		{"java/lang/Double", "value", "D"},
		{"java/lang/Float", "value", "F"},
		{"java/lang/Integer", "value", "I"},
		{"java/lang/Long", "value", "J"},
		{"java/lang/Short", "value", "S"},
	},
	BufferAddress: {
		{"java/nio/Buffer", "address", "J"},
	},
	BufferCapacity: {
		{"java/nio/Buffer", "capacity", "I"},
	},
	BuiltinClassLoaderUcp: {
		{"jdk/internal/loader/BuiltinClassLoader", "ucp", "Ljdk/internal/loader/URLClassPath;"},
	},
	CBCR: {
		{"com/sun/crypto/provider/CipherBlockChaining", "r", "[B"},
	},
	CallRegsArguments: {
		{"jdk/internal/foreign/abi/UpcallLinker$CallRegs", "argRegs", "[Ljdk/internal/foreign/abi/VMStorage;"},
	},
	CallRegsResults: {
		{"jdk/internal/foreign/abi/UpcallLinker$CallRegs", "retRegs", "[Ljdk/internal/foreign/abi/VMStorage;"},
	},
	CallSiteTarget: {
		{"java/lang/invoke/CallSite", "target", "Ljava/lang/invoke/MethodHandle;"},
	},
	CipherBlockSize: {
		{"com/sun/crypto/provider/FeedbackCipher", "blockSize", "I"},
	},
	CipherEmbeddedCipher: {
		{"com/sun/crypto/provider/FeedbackCipher", "embeddedCipher", "Lcom/sun/crypto/provider/SymmetricCipher;"},
	},
	ClassFrameInfoClassOrMemberName: {
		{"java/lang/ClassFrameInfo", "classOrMemberName", "Ljava/lang/Object;"},
	},
	ClassFrameInfoFlags: {
		{"java/lang/ClassFrameInfo", "flags", "I"},
	},
	ClassLoaderName: {
		{"java/lang/ClassLoader", "name", "Ljava/lang/String;"},
	},
	ClassLoaderNameAndId: {
		{"java/lang/ClassLoader", "nameAndId", "Ljava/lang/String;"},
	},
	ClassLoaderParallelLockMap: {
		{"java/lang/ClassLoader", "parallelLockMap", "Ljava/util/concurrent/ConcurrentHashMap;"},
	},
	ClassLoaderParent: {
		{"java/lang/ClassLoader", "parent", "Ljava/lang/ClassLoader;"},
	},
	ClassLoaderScl: {
		{"java/lang/ClassLoader", "scl", "Ljava/lang/ClassLoader;"},
	},
	ClassLoaderUnnamedModule: {
		{"java/lang/ClassLoader", "unnamedModule", "Ljava/lang/Module;"},
	},
	ClassLoadersPlatformLoader: {
		{"jdk/internal/loader/ClassLoaders", "PLATFORM_LOADER", "Ljdk/internal/loader/ClassLoaders$PlatformClassLoader;"},
	},
	ClassName: {
		{"java/lang/Class", "name", "Ljava/lang/String;"},
	},
	CompTimeMonitoringSupport: {
		{"sun/management/VMManagementImpl", "compTimeMonitoringSupport", "Z"},
	},
	ConcurrentHashMapProcessors: {
		{"java/util/concurrent/ConcurrentHashMap", "NCPU", "I"},
	},
	ContinuationScope: {
		{"jdk/internal/vm/Continuation", "scope", "Ljdk/internal/vm/ContinuationScope;"},
	},
	ContinuationTail: {
		{"jdk/internal/vm/Continuation", "tail", "Ljdk/internal/vm/StackChunk;"},
	},
	CounterModeCounter: {
		{"com/sun/crypto/provider/CounterMode", "counter", "[B"},
	},
	CounterModeEncryptedCounter: {
		{"com/sun/crypto/provider/CounterMode", "encryptedCounter", "[B"},
	},
	CounterModeUsed: {
		{"com/sun/crypto/provider/CounterMode", "used", "I"},
	},
	CurrentThreadCpuTimeSupport: {
		{"sun/management/VMManagementImpl", "currentThreadCpuTimeSupport", "Z"},
	},
	DateTimeTextProviderCache: {
		{"java/time/format/DateTimeTextProvider", "CACHE", "Ljava/util/concurrent/ConcurrentMap;"},
	},
	DefaultFileSystemProviderInstance: {
		{"sun/nio/fs/DefaultFileSystemProvider", "INSTANCE", "Lsun/nio/fs/LinuxFileSystemProvider;"},
	},
	DescriptorAppend: {
		{"java/io/FileDescriptor", "append", "Z"},
	},
	DescriptorErr: {
		{"java/io/FileDescriptor", "err", "Ljava/io/FileDescriptor;"},
	},
	DescriptorIn: {
		{"java/io/FileDescriptor", "in", "Ljava/io/FileDescriptor;"},
	},
	DescriptorNumber: {
		{"java/io/FileDescriptor", "fd", "I"},
	},
	DescriptorOut: {
		{"java/io/FileDescriptor", "out", "Ljava/io/FileDescriptor;"},
	},
	DigestBlockSize: {
		{"sun/security/provider/DigestBase", "blockSize", "I"},
	},
	DigestState: {
		{"sun/security/provider/MD5", "state", "[I"},
		{"sun/security/provider/SHA", "state", "[I"},
		{"sun/security/provider/SHA2", "state", "[I"},
		{"sun/security/provider/SHA5", "state", "[J"},
	},
	DirectivesClassEnabled: {
		{"java/lang/AssertionStatusDirectives", "classEnabled", "[Z"},
	},
	DirectivesClasses: {
		{"java/lang/AssertionStatusDirectives", "classes", "[Ljava/lang/String;"},
	},
	DirectivesDeflt: {
		{"java/lang/AssertionStatusDirectives", "deflt", "Z"},
	},
	DirectivesPackageEnabled: {
		{"java/lang/AssertionStatusDirectives", "packageEnabled", "[Z"},
	},
	DirectivesPackages: {
		{"java/lang/AssertionStatusDirectives", "packages", "[Ljava/lang/String;"},
	},
	DurationNanos: {
		{"java/time/Duration", "nanos", "I"},
	},
	DurationSeconds: {
		{"java/time/Duration", "seconds", "J"},
	},
	ElementClassLoaderName: {
		{"java/lang/StackTraceElement", "classLoaderName", "Ljava/lang/String;"},
	},
	ElementDeclaringClass: {
		{"java/lang/StackTraceElement", "declaringClass", "Ljava/lang/String;"},
	},
	ElementDeclaringClassObject: {
		{"java/lang/StackTraceElement", "declaringClassObject", "Ljava/lang/Class;"},
	},
	ElementFileName: {
		{"java/lang/StackTraceElement", "fileName", "Ljava/lang/String;"},
	},
	ElementLineNumber: {
		{"java/lang/StackTraceElement", "lineNumber", "I"},
	},
	ElementMethodName: {
		{"java/lang/StackTraceElement", "methodName", "Ljava/lang/String;"},
	},
	ElementModuleName: {
		{"java/lang/StackTraceElement", "moduleName", "Ljava/lang/String;"},
	},
	ElementModuleVersion: {
		{"java/lang/StackTraceElement", "moduleVersion", "Ljava/lang/String;"},
	},
	EnumName: {
		{"java/lang/Enum", "name", "Ljava/lang/String;"},
	},
	FileFs: {
		{"java/io/File", "FS", "Ljava/io/FileSystem;"},
	},
	FileNameCharset: {
		{"sun/nio/fs/Util", "jnuEncoding", "Ljava/nio/charset/Charset;"},
	},
	FilePath: {
		{"java/io/File", "path", "Ljava/lang/String;"},
	},
	FormatterDfs: {
		{"java/util/Formatter", "DFS", "Ljava/text/DecimalFormatSymbols;"},
	},
	GcNotificationSupport: {
		{"sun/management/VMManagementImpl", "gcNotificationSupport", "Z"},
	},
	HashMapSize: {
		{"java/util/HashMap", "size", "I"},
	},
	ImmutableCollectionsReverse: {
		{"java/util/ImmutableCollections", "REVERSE", "Z"},
	},
	ImmutableCollectionsSalt32l: {
		{"java/util/ImmutableCollections", "SALT32L", "J"},
	},
	InflaterInputConsumed: {
		{"java/util/zip/Inflater", "inputConsumed", "I"},
	},
	InflaterOutputConsumed: {
		{"java/util/zip/Inflater", "outputConsumed", "I"},
	},
	InstantNanos: {
		{"java/time/Instant", "nanos", "I"},
	},
	InstantSeconds: {
		{"java/time/Instant", "seconds", "J"},
	},
	InterfaceAddressAddress: {
		{"java/net/InterfaceAddress", "address", "Ljava/net/InetAddress;"},
	},
	InterfaceAddressBroadcast: {
		{"java/net/InterfaceAddress", "broadcast", "Ljava/net/Inet4Address;"},
	},
	InterfaceAddressMaskLength: {
		{"java/net/InterfaceAddress", "maskLength", "S"},
	},
	InterfaceAddrs: {
		{"java/net/NetworkInterface", "addrs", "[Ljava/net/InetAddress;"},
	},
	InterfaceBindings: {
		{"java/net/NetworkInterface", "bindings", "[Ljava/net/InterfaceAddress;"},
	},
	InterfaceChilds: {
		{"java/net/NetworkInterface", "childs", "[Ljava/net/NetworkInterface;"},
	},
	InterfaceDisplayName: {
		{"java/net/NetworkInterface", "displayName", "Ljava/lang/String;"},
	},
	InterfaceIndex: {
		{"java/net/NetworkInterface", "index", "I"},
	},
	InterfaceName: {
		{"java/net/NetworkInterface", "name", "Ljava/lang/String;"},
	},
	InterfaceParent: {
		{"java/net/NetworkInterface", "parent", "Ljava/net/NetworkInterface;"},
	},
	InterfaceVirtual: {
		{"java/net/NetworkInterface", "virtual", "Z"},
	},
	LambdaFormVmentry: {
		{"java/lang/invoke/LambdaForm", "vmentry", "Ljava/lang/invoke/MemberName;"},
	},
	LauncherHelperIsStaticMain: {
		{"sun/launcher/LauncherHelper", "isStaticMain", "Z"},
	},
	LauncherHelperNoArgMain: {
		{"sun/launcher/LauncherHelper", "noArgMain", "Z"},
	},
	LibraryHandle: {
		{"jdk/internal/loader/NativeLibraries$NativeLibraryImpl", "handle", "J"},
	},
	LibraryJniVersion: {
		{"jdk/internal/loader/NativeLibraries$NativeLibraryImpl", "jniVersion", "I"},
	},
	LibraryPathsOfUser: {
		{"jdk/internal/loader/NativeLibraries$LibraryPaths", "USER_PATHS", "[Ljava/lang/String;"},
	},
	LocaleDefault: {
		{"java/util/Locale", "defaultLocale", "Ljava/util/Locale;"},
	},
	LocaleDefaultDisplay: {
		{"java/util/Locale", "defaultDisplayLocale", "Ljava/util/Locale;"},
	},
	LocaleDefaultFormat: {
		{"java/util/Locale", "defaultFormatLocale", "Ljava/util/Locale;"},
	},
	LocaleServiceProviderPoolPoolOfPools: {
		{"sun/util/locale/provider/LocaleServiceProviderPool", "poolOfPools", "Ljava/util/concurrent/ConcurrentMap;"},
	},
	ManifestAttr: {
		{"java/util/jar/Manifest", "attr", "Ljava/util/jar/Attributes;"},
	},
	MemberNameClazz: {
		{"java/lang/invoke/MemberName", "clazz", "Ljava/lang/Class;"},
	},
	MemberNameFlags: {
		{"java/lang/invoke/MemberName", "flags", "I"},
	},
	MemberNameMethod: {
		{"java/lang/invoke/MemberName", "method", "Ljava/lang/invoke/ResolvedMethodName;"},
	},
	MemberNameName: {
		{"java/lang/invoke/MemberName", "name", "Ljava/lang/String;"},
	},
	MemberNameType: {
		{"java/lang/invoke/MemberName", "type", "Ljava/lang/Object;"},
	},
	MemoryBeanName: {
		{"sun/management/MemoryManagerImpl", "name", "Ljava/lang/String;"},
		{"sun/management/MemoryPoolImpl", "name", "Ljava/lang/String;"},
	},
	MethodHandleForm: {
		{"java/lang/invoke/MethodHandle", "form", "Ljava/lang/invoke/LambdaForm;"},
	},
	MethodHandleType: {
		{"java/lang/invoke/MethodHandle", "type", "Ljava/lang/invoke/MethodType;"},
	},
	MethodTypePtypes: {
		{"java/lang/invoke/MethodType", "ptypes", "[Ljava/lang/Class;"},
	},
	MethodTypeRtype: {
		{"java/lang/invoke/MethodType", "rtype", "Ljava/lang/Class;"},
	},
	MirrorClassData: {
		{"java/lang/Class", "classData", "Ljava/lang/Object;"},
	},
	MirrorClassLoader: {
		{"java/lang/Class", "classLoader", "Ljava/lang/ClassLoader;"},
	},
	MirrorComponentType: {
		{"java/lang/Class", "componentType", "Ljava/lang/Class;"},
	},
	MirrorModifiers: {
		{"java/lang/Class", "modifiers", "C"},
	},
	MirrorModule: {
		{"java/lang/Class", "module", "Ljava/lang/Module;"},
	},
	MirrorPrimitive: {
		{"java/lang/Class", "primitive", "Z"},
	},
	MirrorProtectionDomain: {
		{"java/lang/Class", "protectionDomain", "Ljava/security/ProtectionDomain;"},
	},
	ModuleLoader: {
		{"java/lang/Module", "loader", "Ljava/lang/ClassLoader;"},
	},
	ModuleName: {
		{"java/lang/Module", "name", "Ljava/lang/String;"},
	},
	MountDir: {
		{"sun/nio/fs/UnixMountEntry", "dir", "[B"},
	},
	MountFstype: {
		{"sun/nio/fs/UnixMountEntry", "fstype", "[B"},
	},
	MountName: {
		{"sun/nio/fs/UnixMountEntry", "name", "[B"},
	},
	MountOpts: {
		{"sun/nio/fs/UnixMountEntry", "opts", "[B"},
	},
	MutableBigIntegerIntLen: {
		{"java/math/MutableBigInteger", "intLen", "I"},
	},
	MutableBigIntegerOffset: {
		{"java/math/MutableBigInteger", "offset", "I"},
	},
	MutableBigIntegerValue: {
		{"java/math/MutableBigInteger", "value", "[I"},
	},
	NativeEntryPointStub: {
		{"jdk/internal/foreign/abi/NativeEntryPoint", "downcallStubAddress", "J"},
	},
	ObjectMonitorUsageSupport: {
		{"sun/management/VMManagementImpl", "objectMonitorUsageSupport", "Z"},
	},
	OptionOriginDefault: {
		{"com/sun/management/VMOption$Origin", "DEFAULT", "Lcom/sun/management/VMOption$Origin;"},
	},
	OptionOriginVmCreation: {
		{"com/sun/management/VMOption$Origin", "VM_CREATION", "Lcom/sun/management/VMOption$Origin;"},
	},
	OtherThreadCpuTimeSupport: {
		{"sun/management/VMManagementImpl", "otherThreadCpuTimeSupport", "Z"},
	},
	ParameterExecutable: {
		{"java/lang/reflect/Parameter", "executable", "Ljava/lang/reflect/Executable;"},
	},
	ParameterIndex: {
		{"java/lang/reflect/Parameter", "index", "I"},
	},
	ParameterModifiers: {
		{"java/lang/reflect/Parameter", "modifiers", "I"},
	},
	ParameterName: {
		{"java/lang/reflect/Parameter", "name", "Ljava/lang/String;"},
	},
	PoolConstantPoolOop: {
		{"jdk/internal/reflect/ConstantPool", "constantPoolOop", "Ljava/lang/Object;"},
	},
	ProcessInfoArguments: {
		{"java/lang/ProcessHandleImpl$Info", "arguments", "[Ljava/lang/String;"},
	},
	ProcessInfoCommand: {
		{"java/lang/ProcessHandleImpl$Info", "command", "Ljava/lang/String;"},
	},
	ProcessInfoCommandLine: {
		{"java/lang/ProcessHandleImpl$Info", "commandLine", "Ljava/lang/String;"},
	},
	ProcessInfoStartTime: {
		{"java/lang/ProcessHandleImpl$Info", "startTime", "J"},
	},
	ProcessInfoTotalTime: {
		{"java/lang/ProcessHandleImpl$Info", "totalTime", "J"},
	},
	ProcessInfoUser: {
		{"java/lang/ProcessHandleImpl$Info", "user", "Ljava/lang/String;"},
	},
	PropertiesMap: {
		{"java/util/Properties", "map", "Ljava/util/concurrent/ConcurrentHashMap;"},
	},
	PropertyCount: {
		{"jdk/internal/util/SystemProps$Raw", "FIXED_LENGTH", "I"},
	},
	PropertyDisplayCountry: {
		{"jdk/internal/util/SystemProps$Raw", "_display_country_NDX", "I"},
	},
	PropertyDisplayLanguage: {
		{"jdk/internal/util/SystemProps$Raw", "_display_language_NDX", "I"},
	},
	PropertyDisplayScript: {
		{"jdk/internal/util/SystemProps$Raw", "_display_script_NDX", "I"},
	},
	PropertyDisplayVariant: {
		{"jdk/internal/util/SystemProps$Raw", "_display_variant_NDX", "I"},
	},
	PropertyFileSeparator: {
		{"jdk/internal/util/SystemProps$Raw", "_file_separator_NDX", "I"},
	},
	PropertyFormatCountry: {
		{"jdk/internal/util/SystemProps$Raw", "_format_country_NDX", "I"},
	},
	PropertyFormatLanguage: {
		{"jdk/internal/util/SystemProps$Raw", "_format_language_NDX", "I"},
	},
	PropertyFormatScript: {
		{"jdk/internal/util/SystemProps$Raw", "_format_script_NDX", "I"},
	},
	PropertyFormatVariant: {
		{"jdk/internal/util/SystemProps$Raw", "_format_variant_NDX", "I"},
	},
	PropertyJavaIoTmpdir: {
		{"jdk/internal/util/SystemProps$Raw", "_java_io_tmpdir_NDX", "I"},
	},
	PropertyLineSeparator: {
		{"jdk/internal/util/SystemProps$Raw", "_line_separator_NDX", "I"},
	},
	PropertyNativeEncoding: {
		{"jdk/internal/util/SystemProps$Raw", "_native_encoding_NDX", "I"},
	},
	PropertyOsArch: {
		{"jdk/internal/util/SystemProps$Raw", "_os_arch_NDX", "I"},
	},
	PropertyOsName: {
		{"jdk/internal/util/SystemProps$Raw", "_os_name_NDX", "I"},
	},
	PropertyOsVersion: {
		{"jdk/internal/util/SystemProps$Raw", "_os_version_NDX", "I"},
	},
	PropertyPathSeparator: {
		{"jdk/internal/util/SystemProps$Raw", "_path_separator_NDX", "I"},
	},
	PropertySunArchDataModel: {
		{"jdk/internal/util/SystemProps$Raw", "_sun_arch_data_model_NDX", "I"},
	},
	PropertySunCpuEndian: {
		{"jdk/internal/util/SystemProps$Raw", "_sun_cpu_endian_NDX", "I"},
	},
	PropertySunIoUnicodeEncoding: {
		{"jdk/internal/util/SystemProps$Raw", "_sun_io_unicode_encoding_NDX", "I"},
	},
	PropertySunJnuEncoding: {
		{"jdk/internal/util/SystemProps$Raw", "_sun_jnu_encoding_NDX", "I"},
	},
	PropertyUserDir: {
		{"jdk/internal/util/SystemProps$Raw", "_user_dir_NDX", "I"},
	},
	PropertyUserHome: {
		{"jdk/internal/util/SystemProps$Raw", "_user_home_NDX", "I"},
	},
	PropertyUserName: {
		{"jdk/internal/util/SystemProps$Raw", "_user_name_NDX", "I"},
	},
	RawLibraryHandle: {
		{"jdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl", "handle", "J"},
	},
	ReferenceDiscovered: {
		{"java/lang/ref/Reference", "discovered", "Ljava/lang/ref/Reference;"},
	},
	ReferenceNext: {
		{"java/lang/ref/Reference", "next", "Ljava/lang/ref/Reference;"},
	},
	ReferenceReferent: {
		{"java/lang/ref/Reference", "referent", "Ljava/lang/Object;"},
	},
	ReflectedAccessor: {
		{"java/lang/reflect/RecordComponent", "accessor", "Ljava/lang/reflect/Method;"},
	},
	ReflectedAnnotationDefault: {
		{"java/lang/reflect/Method", "annotationDefault", "[B"},
	},
	ReflectedAnnotations: {
		{"java/lang/reflect/Constructor", "annotations", "[B"},
		{"java/lang/reflect/Field", "annotations", "[B"},
		{"java/lang/reflect/Method", "annotations", "[B"},
		{"java/lang/reflect/RecordComponent", "annotations", "[B"},
	},
	ReflectedClazz: {
		{"java/lang/reflect/Constructor", "clazz", "Ljava/lang/Class;"},
		{"java/lang/reflect/Field", "clazz", "Ljava/lang/Class;"},
		{"java/lang/reflect/Method", "clazz", "Ljava/lang/Class;"},
		{"java/lang/reflect/RecordComponent", "clazz", "Ljava/lang/Class;"},
	},
	ReflectedExceptionTypes: {
		{"java/lang/reflect/Constructor", "exceptionTypes", "[Ljava/lang/Class;"},
		{"java/lang/reflect/Method", "exceptionTypes", "[Ljava/lang/Class;"},
	},
	ReflectedModifiers: {
		{"java/lang/reflect/Constructor", "modifiers", "I"},
		{"java/lang/reflect/Field", "modifiers", "I"},
		{"java/lang/reflect/Method", "modifiers", "I"},
	},
	ReflectedName: {
		{"java/lang/reflect/Field", "name", "Ljava/lang/String;"},
		{"java/lang/reflect/Method", "name", "Ljava/lang/String;"},
		{"java/lang/reflect/RecordComponent", "name", "Ljava/lang/String;"},
	},
	ReflectedParameterAnnotations: {
		{"java/lang/reflect/Constructor", "parameterAnnotations", "[B"},
		{"java/lang/reflect/Method", "parameterAnnotations", "[B"},
	},
	ReflectedParameterTypes: {
		{"java/lang/reflect/Constructor", "parameterTypes", "[Ljava/lang/Class;"},
		{"java/lang/reflect/Method", "parameterTypes", "[Ljava/lang/Class;"},
	},
	ReflectedReturnType: {
		{"java/lang/reflect/Method", "returnType", "Ljava/lang/Class;"},
	},
	ReflectedSignature: {
		{"java/lang/reflect/Constructor", "signature", "Ljava/lang/String;"},
		{"java/lang/reflect/Field", "signature", "Ljava/lang/String;"},
		{"java/lang/reflect/Method", "signature", "Ljava/lang/String;"},
		{"java/lang/reflect/RecordComponent", "signature", "Ljava/lang/String;"},
	},
	ReflectedSlot: {
		{"java/lang/reflect/Constructor", "slot", "I"},
		{"java/lang/reflect/Field", "slot", "I"},
		{"java/lang/reflect/Method", "slot", "I"},
	},
	ReflectedTrustedFinal: {
		{"java/lang/reflect/Field", "trustedFinal", "Z"},
	},
	ReflectedType: {
		{"java/lang/reflect/Field", "type", "Ljava/lang/Class;"},
		{"java/lang/reflect/RecordComponent", "type", "Ljava/lang/Class;"},
	},
	ReflectedTypeAnnotations: {
		{"java/lang/reflect/RecordComponent", "typeAnnotations", "[B"},
	},
	ReflectionFactoryConfig: {
		{"jdk/internal/reflect/ReflectionFactory", "config", "Ljdk/internal/reflect/ReflectionFactory$Config;"},
	},
	ResolvedMethodNameVmholder: {
		{"java/lang/invoke/ResolvedMethodName", "vmholder", "Ljava/lang/Class;"},
	},
	SoftReferenceClock: {
		{"java/lang/ref/SoftReference", "clock", "J"},
	},
	SoftReferenceTimestamp: {
		{"java/lang/ref/SoftReference", "timestamp", "J"},
	},
	StackChunkBottom: {
		{"jdk/internal/vm/StackChunk", "bottom", "I"},
	},
	StackChunkSize: {
		{"jdk/internal/vm/StackChunk", "size", "I"},
	},
	StackFrameInfoBci: {
		{"java/lang/StackFrameInfo", "bci", "I"},
	},
	StackFrameInfoName: {
		{"java/lang/StackFrameInfo", "name", "Ljava/lang/String;"},
	},
	StackFrameInfoType: {
		{"java/lang/StackFrameInfo", "type", "Ljava/lang/Object;"},
	},
	StaticPropertyJavaIoTmpdir: {
		{"jdk/internal/util/StaticProperty", "JAVA_IO_TMPDIR", "Ljava/lang/String;"},
	},
	StaticPropertyJavaLibraryPath: {
		{"jdk/internal/util/StaticProperty", "JAVA_LIBRARY_PATH", "Ljava/lang/String;"},
	},
	StaticPropertyNativeEncoding: {
		{"jdk/internal/util/StaticProperty", "NATIVE_ENCODING", "Ljava/lang/String;"},
	},
	StaticPropertyOsVersion: {
		{"jdk/internal/util/StaticProperty", "OS_VERSION", "Ljava/lang/String;"},
	},
	StaticPropertySunJnuEncoding: {
		{"jdk/internal/util/StaticProperty", "SUN_JNU_ENCODING", "Ljava/lang/String;"},
	},
	StaticPropertyUserCountry: {
		{"jdk/internal/util/StaticProperty", "USER_COUNTRY", "Ljava/lang/String;"},
	},
	StaticPropertyUserCountryDisplay: {
		{"jdk/internal/util/StaticProperty", "USER_COUNTRY_DISPLAY", "Ljava/lang/String;"},
	},
	StaticPropertyUserCountryFormat: {
		{"jdk/internal/util/StaticProperty", "USER_COUNTRY_FORMAT", "Ljava/lang/String;"},
	},
	StaticPropertyUserDir: {
		{"jdk/internal/util/StaticProperty", "USER_DIR", "Ljava/lang/String;"},
	},
	StaticPropertyUserHome: {
		{"jdk/internal/util/StaticProperty", "USER_HOME", "Ljava/lang/String;"},
	},
	StaticPropertyUserLanguage: {
		{"jdk/internal/util/StaticProperty", "USER_LANGUAGE", "Ljava/lang/String;"},
	},
	StaticPropertyUserLanguageDisplay: {
		{"jdk/internal/util/StaticProperty", "USER_LANGUAGE_DISPLAY", "Ljava/lang/String;"},
	},
	StaticPropertyUserLanguageFormat: {
		{"jdk/internal/util/StaticProperty", "USER_LANGUAGE_FORMAT", "Ljava/lang/String;"},
	},
	StaticPropertyUserName: {
		{"jdk/internal/util/StaticProperty", "USER_NAME", "Ljava/lang/String;"},
	},
	StaticPropertyUserScript: {
		{"jdk/internal/util/StaticProperty", "USER_SCRIPT", "Ljava/lang/String;"},
	},
	StaticPropertyUserScriptDisplay: {
		{"jdk/internal/util/StaticProperty", "USER_SCRIPT_DISPLAY", "Ljava/lang/String;"},
	},
	StaticPropertyUserScriptFormat: {
		{"jdk/internal/util/StaticProperty", "USER_SCRIPT_FORMAT", "Ljava/lang/String;"},
	},
	StaticPropertyUserVariant: {
		{"jdk/internal/util/StaticProperty", "USER_VARIANT", "Ljava/lang/String;"},
	},
	StaticPropertyUserVariantDisplay: {
		{"jdk/internal/util/StaticProperty", "USER_VARIANT_DISPLAY", "Ljava/lang/String;"},
	},
	StaticPropertyUserVariantFormat: {
		{"jdk/internal/util/StaticProperty", "USER_VARIANT_FORMAT", "Ljava/lang/String;"},
	},
	StoreFBavail: {
		{"sun/nio/fs/UnixFileStoreAttributes", "f_bavail", "J"},
	},
	StoreFBfree: {
		{"sun/nio/fs/UnixFileStoreAttributes", "f_bfree", "J"},
	},
	StoreFBlocks: {
		{"sun/nio/fs/UnixFileStoreAttributes", "f_blocks", "J"},
	},
	StoreFFrsize: {
		{"sun/nio/fs/UnixFileStoreAttributes", "f_frsize", "J"},
	},
	StreamDescriptor: {
		{"java/io/FileInputStream", "fd", "Ljava/io/FileDescriptor;"},
		{"java/io/FileOutputStream", "fd", "Ljava/io/FileDescriptor;"},
		{"java/io/RandomAccessFile", "fd", "Ljava/io/FileDescriptor;"},
	},
	StringCoder: {
		{"java/lang/String", "coder", "B"},
	},
	StringValue: {
		{"java/lang/String", "value", "[B"},
	},
	SynchronizerUsageSupport: {
		{"sun/management/VMManagementImpl", "synchronizerUsageSupport", "Z"},
	},
	SystemErr: {
		{"java/lang/System", "err", "Ljava/io/PrintStream;"},
	},
	SystemIn: {
		{"java/lang/System", "in", "Ljava/io/InputStream;"},
	},
	SystemInitialErr: {
		{"java/lang/System", "initialErr", "Ljava/io/PrintStream;"},
	},
	SystemOut: {
		{"java/lang/System", "out", "Ljava/io/PrintStream;"},
	},
	SystemPropertyTable: {
		{"java/lang/System", "props", "Ljava/util/Properties;"},
	},
	SystemPropsCustomTmpdir: {
		{"jdk/internal/util/SystemProps", "customTmpdir", "Ljava/lang/String;"},
	},
	TerminatorHandler: {
		{"java/lang/Terminator", "handler", "Ljdk/internal/misc/Signal$Handler;"},
	},
	ThreadAllocatedMemorySupport: {
		{"sun/management/VMManagementImpl", "threadAllocatedMemorySupport", "Z"},
	},
	ThreadContentionMonitoringSupport: {
		{"sun/management/VMManagementImpl", "threadContentionMonitoringSupport", "Z"},
	},
	ThreadContextClassLoader: {
		{"java/lang/Thread", "contextClassLoader", "Ljava/lang/ClassLoader;"},
	},
	ThreadEetop: {
		{"java/lang/Thread", "eetop", "J"},
	},
	ThreadHolder: {
		{"java/lang/Thread", "holder", "Ljava/lang/Thread$FieldHolder;"},
	},
	ThreadHolderDaemon: {
		{"java/lang/Thread$FieldHolder", "daemon", "Z"},
	},
	ThreadHolderPriority: {
		{"java/lang/Thread$FieldHolder", "priority", "I"},
	},
	ThreadHolderStackSize: {
		{"java/lang/Thread$FieldHolder", "stackSize", "J"},
	},
	ThreadHolderTerminatingThreadLocals: {
		{"java/lang/Thread$FieldHolder", "terminatingThreadLocals", "Ljava/lang/ThreadLocal$ThreadLocalMap;"},
	},
	ThreadHolderThreadStatus: {
		{"java/lang/Thread$FieldHolder", "threadStatus", "I"},
	},
	ThreadIdentifiersNextTidOffset: {
		{"java/lang/Thread$ThreadIdentifiers", "NEXT_TID_OFFSET", "J"},
	},
	ThreadInterrupted: {
		{"java/lang/Thread", "interrupted", "Z"},
	},
	ThreadLockDepth: {
		{"jdk/internal/vm/ThreadSnapshot$ThreadLock", "depth", "I"},
	},
	ThreadLockObj: {
		{"jdk/internal/vm/ThreadSnapshot$ThreadLock", "obj", "Ljava/lang/Object;"},
	},
	ThreadName: {
		{"java/lang/Thread", "name", "Ljava/lang/String;"},
	},
	ThreadNioBlocker: {
		{"java/lang/Thread", "nioBlocker", "Lsun/nio/ch/Interruptible;"},
	},
	ThreadParkBlocker: {
		{"java/lang/Thread", "parkBlocker", "Ljava/lang/Object;"},
	},
	ThreadScopedValueBindings: {
		{"java/lang/Thread", "scopedValueBindings", "Ljava/lang/Object;"},
	},
	ThreadSnapshotBlockerObject: {
		{"jdk/internal/vm/ThreadSnapshot", "blockerObject", "Ljava/lang/Object;"},
	},
	ThreadSnapshotBlockerTypeOrdinal: {
		{"jdk/internal/vm/ThreadSnapshot", "blockerTypeOrdinal", "I"},
	},
	ThreadSnapshotCarrierThread: {
		{"jdk/internal/vm/ThreadSnapshot", "carrierThread", "Ljava/lang/Thread;"},
	},
	ThreadSnapshotLocks: {
		{"jdk/internal/vm/ThreadSnapshot", "locks", "[Ljdk/internal/vm/ThreadSnapshot$ThreadLock;"},
	},
	ThreadSnapshotName: {
		{"jdk/internal/vm/ThreadSnapshot", "name", "Ljava/lang/String;"},
	},
	ThreadSnapshotStackTrace: {
		{"jdk/internal/vm/ThreadSnapshot", "stackTrace", "[Ljava/lang/StackTraceElement;"},
	},
	ThreadSnapshotThreadStatus: {
		{"jdk/internal/vm/ThreadSnapshot", "threadStatus", "I"},
	},
	ThreadThreadLocals: {
		{"java/lang/Thread", "threadLocals", "Ljava/lang/ThreadLocal$ThreadLocalMap;"},
	},
	ThreadTid: {
		{"java/lang/Thread", "tid", "J"},
	},
	ThrowableBacktrace: {
		{"java/lang/Throwable", "backtrace", "Ljava/lang/Object;"},
	},
	ThrowableCause: {
		{"java/lang/Throwable", "cause", "Ljava/lang/Throwable;"},
	},
	ThrowableDepth: {
		{"java/lang/Throwable", "depth", "I"},
	},
	ThrowableDetailMessage: {
		{"java/lang/Throwable", "detailMessage", "Ljava/lang/String;"},
	},
	ThrowableStackTrace: {
		{"java/lang/Throwable", "stackTrace", "[Ljava/lang/StackTraceElement;"},
	},
	ThrowableSuppressedExceptions: {
		{"java/lang/Throwable", "suppressedExceptions", "Ljava/util/List;"},
	},
	ThrowableSuppressedSentinel: {
		{"java/lang/Throwable", "SUPPRESSED_SENTINEL", "Ljava/util/List;"},
	},
	ThrowableUnassignedStack: {
		{"java/lang/Throwable", "UNASSIGNED_STACK", "[Ljava/lang/StackTraceElement;"},
	},
	URLClassPathLoaders: {
		{"jdk/internal/loader/URLClassPath", "loaders", "Ljava/util/ArrayList;"},
	},
	UTF_8Instance: {
		{"sun/nio/cs/UTF_8", "INSTANCE", "Lsun/nio/cs/UTF_8;"},
	},
	UnixFileSystemProviderTheFileSystem: {
		{"sun/nio/fs/UnixFileSystemProvider", "theFileSystem", "Lsun/nio/fs/UnixFileSystem;"},
	},
	UnixFileSystemUserDir: {
		{"java/io/UnixFileSystem", "userDir", "Ljava/lang/String;"},
	},
	UnixSystemGid: {
		{"com/sun/security/auth/module/UnixSystem", "gid", "J"},
	},
	UnixSystemGroups: {
		{"com/sun/security/auth/module/UnixSystem", "groups", "[J"},
	},
	UnixSystemUid: {
		{"com/sun/security/auth/module/UnixSystem", "uid", "J"},
	},
	UnixSystemUsername: {
		{"com/sun/security/auth/module/UnixSystem", "username", "Ljava/lang/String;"},
	},
	UnsafeConstantsAddressSize0: {
		{"jdk/internal/misc/UnsafeConstants", "ADDRESS_SIZE0", "I"},
	},
	UnsafeConstantsPageSize: {
		{"jdk/internal/misc/UnsafeConstants", "PAGE_SIZE", "I"},
	},
	UnsafeConstantsUnalignedAccess: {
		{"jdk/internal/misc/UnsafeConstants", "UNALIGNED_ACCESS", "Z"},
	},
	VMDirectMemory: {
		{"jdk/internal/misc/VM", "directMemory", "J"},
	},
	VMSavedProps: {
		{"jdk/internal/misc/VM", "savedProps", "Ljava/util/Map;"},
	},
	VMStorageIndex: {
		{"jdk/internal/foreign/abi/VMStorage", "indexOrOffset", "I"},
	},
	VMStorageType: {
		{"jdk/internal/foreign/abi/VMStorage", "type", "B"},
	},
	VirtualThreadCarrierThread: {
		{"java/lang/VirtualThread", "carrierThread", "Ljava/lang/Thread;"},
	},
	VirtualThreadCont: {
		{"java/lang/VirtualThread", "cont", "Ljdk/internal/vm/Continuation;"},
	},
	VirtualThreadNext: {
		{"java/lang/VirtualThread", "next", "Ljava/lang/VirtualThread;"},
	},
	VirtualThreadNotified: {
		{"java/lang/VirtualThread", "notified", "Z"},
	},
	VirtualThreadOnWaitingList: {
		{"java/lang/VirtualThread", "onWaitingList", "Z"},
	},
	VirtualThreadState: {
		{"java/lang/VirtualThread", "state", "I"},
	},
	VirtualThreadTimeout: {
		{"java/lang/VirtualThread", "timeout", "J"},
	},
	WalkClassInfoOnly: {
		{"java/lang/StackStreamFactory", "CLASS_INFO_ONLY", "I"},
	},
	WalkFillLiveStackFrames: {
		{"java/lang/StackStreamFactory", "FILL_LIVE_STACK_FRAMES", "I"},
	},
	WalkShowHiddenFrames: {
		{"java/lang/StackStreamFactory", "SHOW_HIDDEN_FRAMES", "I"},
	},
	ZoneOffsetSeconds: {
		{"java/time/ZoneOffset", "totalSeconds", "I"},
	},
}

var calledMembers = [...][]Member{
	AbstractStackWalkerDoStackWalk: {
		{"java/lang/StackStreamFactory$AbstractStackWalker", "doStackWalk", "(JIIII)Ljava/lang/Object;"},
	},
	AppendToClassPath: {
		{"jdk/internal/loader/ClassLoaders$AppClassLoader", "appendToClassPathForInstrumentation", "(Ljava/lang/String;)V"},
	},
	AttributesGetValue: {
		{"java/util/jar/Attributes", "getValue", "(Ljava/lang/String;)Ljava/lang/String;"},
	},
	AutoCloseableClose: {
		{"java/lang/AutoCloseable", "close", "()V"},
	},
	BaseStreamIterator: {
		{"java/util/stream/BaseStream", "iterator", "()Ljava/util/Iterator;"},
	},
	BooleanGetBoolean: {
		{"java/lang/Boolean", "getBoolean", "(Ljava/lang/String;)Z"},
	},
	BooleanValueOf: {
		{"java/lang/Boolean", "valueOf", "(Z)Ljava/lang/Boolean;"},
	},
	ByteValueOf: {
		{"java/lang/Byte", "valueOf", "(B)Ljava/lang/Byte;"},
	},
	CharacterValueOf: {
		{"java/lang/Character", "valueOf", "(C)Ljava/lang/Character;"},
	},
	CharsetForName: {
		{"java/nio/charset/Charset", "forName", "(Ljava/lang/String;Ljava/nio/charset/Charset;)Ljava/nio/charset/Charset;"},
	},
	CipherDecryptBlock: {
		{"com/sun/crypto/provider/SymmetricCipher", "decryptBlock", "([BI[BI)V"},
	},
	CipherEncryptBlock: {
		{"com/sun/crypto/provider/SymmetricCipher", "encryptBlock", "([BI[BI)V"},
	},
	ClassLoaderFindNative: {
		{"java/lang/ClassLoader", "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J"},
	},
	ClassLoaderHelperParsePath: {
		{"jdk/internal/loader/ClassLoaderHelper", "parsePath", "(Ljava/lang/String;)[Ljava/lang/String;"},
	},
	ClassLoaderLoadClass: {
		{"java/lang/ClassLoader", "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;"},
	},
	CollectionToArray: {
		{"java/util/Collection", "toArray", "()[Ljava/lang/Object;"},
	},
	CollectorBeanGetInfoBuilder: {
		{"com/sun/management/internal/GarbageCollectorExtImpl", "getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;"},
	},
	CollectorBeanNotify: {
		{"com/sun/management/internal/GarbageCollectorExtImpl", "createGCNotification", "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V"},
	},
	ContinuationEnter: {
		{"jdk/internal/vm/Continuation", "enter", "(Ljdk/internal/vm/Continuation;Z)V"},
	},
	DateFrom: {
		{"java/util/Date", "from", "(Ljava/time/Instant;)Ljava/util/Date;"},
	},
	DateToInstant: {
		{"java/util/Date", "toInstant", "()Ljava/time/Instant;"},
	},
	DescriptorGetAppend: {
		{"java/io/FileDescriptor", "getAppend", "(I)Z"},
	},
	DigestBaseImplCompress: {
		{"sun/security/provider/DigestBase", "implCompress", "([BI)V"},
	},
	DoubleValueOf: {
		{"java/lang/Double", "valueOf", "(D)Ljava/lang/Double;"},
	},
	DurationOfNanos: {
		{"java/time/Duration", "ofNanos", "(J)Ljava/time/Duration;"},
	},
	EnumValueOf: {
		{"java/lang/Enum", "valueOf", "(Ljava/lang/Class;Ljava/lang/String;)Ljava/lang/Enum;"},
	},
	EnumerationAsIterator: {
		{"java/util/Enumeration", "asIterator", "()Ljava/util/Iterator;"},
	},
	FinalizerRegister: {
		{"java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V"},
	},
	FloatValueOf: {
		{"java/lang/Float", "valueOf", "(F)Ljava/lang/Float;"},
	},
	HandlesFindMethodHandleType: {
		{"java/lang/invoke/MethodHandleNatives", "findMethodHandleType", "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;"},
	},
	HandlesLinkCallSite: {
		{"java/lang/invoke/MethodHandleNatives", "linkCallSite", "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"},
	},
	HandlesLinkDynamicConstant: {
		{"java/lang/invoke/MethodHandleNatives", "linkDynamicConstant", "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"},
	},
	HandlesLinkMethod: {
		{"java/lang/invoke/MethodHandleNatives", "linkMethod", "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"},
	},
	HandlesLinkMethodHandleConstant: {
		{"java/lang/invoke/MethodHandleNatives", "linkMethodHandleConstant", "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;"},
	},
	InputStreamRead: {
		{"java/io/InputStream", "read", "([BII)I"},
	},
	InputStreamReadByte: {
		{"java/io/InputStream", "read", "()I"},
	},
	InstantFrom: {
		{"java/time/Instant", "from", "(Ljava/time/temporal/TemporalAccessor;)Ljava/time/Instant;"},
	},
	InstantOf: {
		{"java/time/Instant", "ofEpochSecond", "(JJ)Ljava/time/Instant;"},
	},
	InstrumentationAgentmain: {
		{"sun/instrument/InstrumentationImpl", "loadClassAndCallAgentmain", "(Ljava/lang/String;Ljava/lang/String;)V"},
	},
	InstrumentationPremain: {
		{"sun/instrument/InstrumentationImpl", "loadClassAndCallPremain", "(Ljava/lang/String;Ljava/lang/String;)V"},
	},
	InstrumentationTransform: {
		{"sun/instrument/InstrumentationImpl", "transform", "(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B"},
	},
	IntegerValueOf: {
		{"java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;"},
	},
	InterruptibleInterrupt: {
		{"sun/nio/ch/Interruptible", "interrupt", "(Ljava/lang/Thread;)V"},
	},
	InterruptiblePostInterrupt: {
		{"sun/nio/ch/Interruptible", "postInterrupt", "()V"},
	},
	IterableIterator: {
		{"java/lang/Iterable", "iterator", "()Ljava/util/Iterator;"},
	},
	IteratorHasNext: {
		{"java/util/Iterator", "hasNext", "()Z"},
	},
	IteratorNext: {
		{"java/util/Iterator", "next", "()Ljava/lang/Object;"},
	},
	JarFileGetManifest: {
		{"java/util/jar/JarFile", "getManifest", "()Ljava/util/jar/Manifest;"},
	},
	LauncherHelperCheckAndLoadMain: {
		{"sun/launcher/LauncherHelper", "checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;"},
	},
	ListSet: {
		{"java/util/List", "set", "(ILjava/lang/Object;)Ljava/lang/Object;"},
	},
	LocaleInitDefault: {
		{"java/util/Locale", "initDefault", "()Ljava/util/Locale;"},
	},
	LongValueOf: {
		{"java/lang/Long", "valueOf", "(J)Ljava/lang/Long;"},
	},
	MapClear: {
		{"java/util/Map", "clear", "()V"},
	},
	MapEntryKey: {
		{"java/util/Map$Entry", "getKey", "()Ljava/lang/Object;"},
	},
	MapEntrySet: {
		{"java/util/Map", "entrySet", "()Ljava/util/Set;"},
	},
	MapEntryValue: {
		{"java/util/Map$Entry", "getValue", "()Ljava/lang/Object;"},
	},
	MapPut: {
		{"java/util/Map", "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;"},
	},
	MapRemove: {
		{"java/util/Map", "remove", "(Ljava/lang/Object;)Ljava/lang/Object;"},
	},
	ModulesTransformedByAgent: {
		{"jdk/internal/module/Modules", "transformedByAgent", "(Ljava/lang/Module;)V"},
	},
	NativeLibrariesGetFromClass: {
		{"jdk/internal/loader/NativeLibraries", "getFromClass", "()Ljava/lang/Class;"},
	},
	NewAppClassLoader: {
		{"jdk/internal/loader/ClassLoaders$AppClassLoader", "<init>", "(Ljdk/internal/loader/BuiltinClassLoader;Ljdk/internal/loader/URLClassPath;)V"},
	},
	NewArrayList: {
		{"java/util/ArrayList", "<init>", "()V"},
	},
	NewAssertionStatusDirectives: {
		{"java/lang/AssertionStatusDirectives", "<init>", "()V"},
	},
	NewBigInteger: {
		{"java/math/BigInteger", "<init>", "([II)V"},
	},
	NewDirectByteBuffer: {
		{"java/nio/DirectByteBuffer", "<init>", "(JJ)V"},
	},
	NewExceptionInInitializerError: {
		{"java/lang/ExceptionInInitializerError", "<init>", "(Ljava/lang/String;)V"},
	},
	NewFileNotFoundException: {
		{"java/io/FileNotFoundException", "<init>", "(Ljava/lang/String;Ljava/lang/String;)V"},
	},
	NewGarbageCollectorExtImpl: {
		{"com/sun/management/internal/GarbageCollectorExtImpl", "<init>", "(Ljava/lang/String;)V"},
	},
	NewGarbageCollectorImpl: {
		{"sun/management/GarbageCollectorImpl", "<init>", "(Ljava/lang/String;)V"},
	},
	NewGcInfo: {
		{"com/sun/management/GcInfo", "<init>", "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V"},
	},
	NewInetSocketAddress: {
		{"java/net/InetSocketAddress", "<init>", "(Ljava/net/InetAddress;I)V"},
	},
	NewInputStreamReader: {
		{"java/io/InputStreamReader", "<init>", "(Ljava/io/InputStream;Ljava/lang/String;)V"},
	},
	NewInstrumentation: {
		{"sun/instrument/InstrumentationImpl", "<init>", "(JZZZ)V"},
	},
	NewInteger: {
		{"java/lang/Integer", "<init>", "(I)V"},
	},
	NewInvocationTargetException: {
		{"java/lang/reflect/InvocationTargetException", "<init>", "(Ljava/lang/Throwable;)V"},
	},
	NewJarFile: {
		{"java/util/jar/JarFile", "<init>", "(Ljava/lang/String;)V"},
	},
	NewLinkedHashMap: {
		{"java/util/LinkedHashMap", "<init>", "()V"},
	},
	NewLinkedHashSet: {
		{"java/util/LinkedHashSet", "<init>", "(Ljava/util/Collection;)V"},
	},
	NewMemoryManagerImpl: {
		{"sun/management/MemoryManagerImpl", "<init>", "(Ljava/lang/String;)V"},
	},
	NewMemoryPoolImpl: {
		{"sun/management/MemoryPoolImpl", "<init>", "(Ljava/lang/String;ZJJ)V"},
	},
	NewMemoryUsage: {
		{"java/lang/management/MemoryUsage", "<init>", "(JJJJ)V"},
	},
	NewNumberedThread: {
		{"java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"},
	},
	NewString: {
		{"java/lang/String", "<init>", "([BLjava/nio/charset/Charset;)V"},
	},
	NewSystemOut: {
		{"java/lang/System$Out", "<init>", "(Ljava/io/FileDescriptor;)V"},
	},
	NewSystemThreadGroup: {
		{"java/lang/ThreadGroup", "<init>", "()V"},
	},
	NewThread: {
		{"java/lang/Thread", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"},
	},
	NewThreadGroup: {
		{"java/lang/ThreadGroup", "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"},
	},
	NewThreadInfo: {
		{"java/lang/management/ThreadInfo", "<init>", "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V"},
	},
	NewThrowable: {
		{"java/lang/Throwable", "<init>", "()V"},
	},
	NewThrowableWithCause: {
		{"java/lang/Throwable", "<init>", "(Ljava/lang/Throwable;)V"},
	},
	NewThrowableWithMessage: {
		{"java/lang/Throwable", "<init>", "(Ljava/lang/String;)V"},
	},
	NewURLClassPath: {
		{"jdk/internal/loader/URLClassPath", "<init>", "(Ljava/lang/String;Z)V"},
	},
	NewUnixException: {
		{"sun/nio/fs/UnixException", "<init>", "(I)V"},
	},
	NewUnixFileSystem: {
		{"sun/nio/fs/UnixFileSystem", "<init>", "(Lsun/nio/fs/UnixFileSystemProvider;Ljava/lang/String;)V"},
	},
	NewVMFlag: {
		{"com/sun/management/internal/Flag", "<init>", "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V"},
	},
	NewWeakReference: {
		{"java/lang/ref/WeakReference", "<init>", "(Ljava/lang/Object;)V"},
	},
	ObjectToString: {
		{"java/lang/Object", "toString", "()Ljava/lang/String;"},
	},
	OffsetDateTimeOf: {
		{"java/time/OffsetDateTime", "ofInstant", "(Ljava/time/Instant;Ljava/time/ZoneId;)Ljava/time/OffsetDateTime;"},
	},
	OutputStreamWrite: {
		{"java/io/OutputStream", "write", "([BII)V"},
	},
	OutputStreamWriteByte: {
		{"java/io/OutputStream", "write", "(I)V"},
	},
	PrintStreamPrintln: {
		{"java/io/PrintStream", "println", "(Ljava/lang/String;)V"},
	},
	PropertiesClone: {
		{"java/util/Properties", "clone", "()Ljava/lang/Object;"},
	},
	PropertiesRemove: {
		{"java/util/Properties", "remove", "(Ljava/lang/Object;)Ljava/lang/Object;"},
	},
	QuicksortTryMergeRuns: {
		{"java/util/DualPivotQuicksort", "tryMergeRuns", "(Ljava/util/DualPivotQuicksort$Sorter;[III)Z"},
	},
	ShortValueOf: {
		{"java/lang/Short", "valueOf", "(S)Ljava/lang/Short;"},
	},
	ShutdownShutdown: {
		{"java/lang/Shutdown", "shutdown", "()V"},
	},
	SignalDispatch: {
		{"jdk/internal/misc/Signal", "dispatch", "(I)V"},
	},
	SorterForkSorter: {
		{"java/util/DualPivotQuicksort$Sorter", "forkSorter", "(III)V"},
	},
	StackTraceElementOf: {
		{"java/lang/StackTraceElement", "of", "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;"},
	},
	StringGetBytes: {
		{"java/lang/String", "getBytes", "(Ljava/nio/charset/Charset;)[B"},
	},
	SystemGetProperty: {
		{"java/lang/System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;"},
	},
	SystemInitPhase1: {
		{"java/lang/System", "initPhase1", "()V"},
	},
	SystemInitPhase2: {
		{"java/lang/System", "initPhase2", "(ZZ)I"},
	},
	SystemInitPhase3: {
		{"java/lang/System", "initPhase3", "()V"},
	},
	SystemNewPrintStream: {
		{"java/lang/System", "newPrintStream", "(Ljava/io/OutputStream;Ljava/lang/String;)Ljava/io/PrintStream;"},
	},
	SystemPropsIsBadIoTmpdir: {
		{"jdk/internal/util/SystemProps", "isBadIoTmpdir", "()Z"},
	},
	TerminatingThreadLocalThreadTerminated: {
		{"jdk/internal/misc/TerminatingThreadLocal", "threadTerminated", "()V"},
	},
	TerminatorSetup: {
		{"java/lang/Terminator", "setup", "()V"},
	},
	ThreadDispatchUncaughtException: {
		{"java/lang/Thread", "dispatchUncaughtException", "(Ljava/lang/Throwable;)V"},
	},
	ThreadExit: {
		{"java/lang/Thread", "exit", "()V"},
	},
	ThreadGetAllThreads: {
		{"java/lang/Thread", "getAllThreads", "()[Ljava/lang/Thread;"},
	},
	ThreadRun: {
		{"java/lang/Thread", "run", "()V"},
	},
	ThrowableGetCause: {
		{"java/lang/Throwable", "getCause", "()Ljava/lang/Throwable;"},
	},
	ThrowableGetMessage: {
		{"java/lang/Throwable", "getMessage", "()Ljava/lang/String;"},
	},
	ThrowableGetStackTrace: {
		{"java/lang/Throwable", "getStackTrace", "()[Ljava/lang/StackTraceElement;"},
	},
	ThrowablePrintStackTrace: {
		{"java/lang/Throwable", "printStackTrace", "()V"},
	},
	URLClassPathCloseLoaders: {
		{"jdk/internal/loader/URLClassPath", "closeLoaders", "()Ljava/util/List;"},
	},
	ZipFileClose: {
		{"java/util/zip/ZipFile", "close", "()V"},
	},
	ZoneOffsetFrom: {
		{"java/time/ZoneOffset", "from", "(Ljava/time/temporal/TemporalAccessor;)Ljava/time/ZoneOffset;"},
	},
	ZoneOffsetOf: {
		{"java/time/ZoneOffset", "ofTotalSeconds", "(I)Ljava/time/ZoneOffset;"},
	},
	ZonedDateTimeOf: {
		{"java/time/ZonedDateTime", "ofInstant", "(Ljava/time/Instant;Ljava/time/ZoneId;)Ljava/time/ZonedDateTime;"},
	},
}

var classes = [...]classRows{
	{"com/sun/crypto/provider/ChaCha20Cipher", Rows{0, 1}},
	{"com/sun/crypto/provider/CipherBlockChaining", Rows{1, 3}},
	{"com/sun/crypto/provider/CounterMode", Rows{3, 4}},
	{"com/sun/crypto/provider/ElectronicCodeBook", Rows{4, 6}},
	{"com/sun/crypto/provider/GHASH", Rows{6, 7}},
	{"com/sun/crypto/provider/SymmetricCipher", Rows{7, 9}},
	{"com/sun/management/GcInfo", Rows{9, 10}},
	{"com/sun/management/internal/Flag", Rows{10, 15}},
	{"com/sun/management/internal/GarbageCollectorExtImpl", Rows{15, 19}},
	{"com/sun/management/internal/GcInfoBuilder", Rows{19, 22}},
	{"com/sun/management/internal/OperatingSystemImpl", Rows{22, 37}},
	{"com/sun/security/auth/module/UnixSystem", Rows{37, 38}},
	{"java/awt/AWTEvent", Rows{38, 39}},
	{"java/awt/Checkbox", Rows{39, 40}},
	{"java/awt/CheckboxMenuItem", Rows{40, 41}},
	{"java/awt/Choice", Rows{41, 42}},
	{"java/awt/Component", Rows{42, 43}},
	{"java/awt/Container", Rows{43, 44}},
	{"java/awt/Cursor", Rows{44, 45}},
	{"java/awt/Dialog", Rows{45, 46}},
	{"java/awt/Dimension", Rows{46, 47}},
	{"java/awt/Event", Rows{47, 48}},
	{"java/awt/Font", Rows{48, 49}},
	{"java/awt/FontMetrics", Rows{49, 50}},
	{"java/awt/Frame", Rows{50, 51}},
	{"java/awt/Insets", Rows{51, 52}},
	{"java/awt/Label", Rows{52, 53}},
	{"java/awt/Menu", Rows{53, 54}},
	{"java/awt/MenuBar", Rows{54, 55}},
	{"java/awt/MenuItem", Rows{55, 56}},
	{"java/awt/ScrollPane", Rows{56, 57}},
	{"java/awt/ScrollPaneAdjustable", Rows{57, 58}},
	{"java/awt/Scrollbar", Rows{58, 59}},
	{"java/awt/TextArea", Rows{59, 60}},
	{"java/awt/Toolkit", Rows{60, 61}},
	{"java/awt/TrayIcon", Rows{61, 62}},
	{"java/awt/Window", Rows{62, 63}},
	{"java/awt/event/InputEvent", Rows{63, 64}},
	{"java/awt/event/KeyEvent", Rows{64, 65}},
	{"java/awt/event/MouseEvent", Rows{65, 66}},
	{"java/awt/image/BufferedImage", Rows{66, 67}},
	{"java/awt/image/ColorModel", Rows{67, 68}},
	{"java/awt/image/IndexColorModel", Rows{68, 69}},
	{"java/awt/image/Kernel", Rows{69, 70}},
	{"java/awt/image/Raster", Rows{70, 71}},
	{"java/awt/image/SampleModel", Rows{71, 72}},
	{"java/awt/image/SinglePixelPackedSampleModel", Rows{72, 73}},
	{"java/io/Console", Rows{73, 75}},
	{"java/io/FileCleanable", Rows{75, 76}},
	{"java/io/FileDescriptor", Rows{76, 81}},
	{"java/io/FileInputStream", Rows{81, 90}},
	{"java/io/FileNotFoundException", Rows{90, 91}},
	{"java/io/FileOutputStream", Rows{91, 95}},
	{"java/io/InputStream", Rows{95, 97}},
	{"java/io/InputStreamReader", Rows{97, 98}},
	{"java/io/ObjectStreamClass", Rows{98, 100}},
	{"java/io/OutputStream", Rows{100, 102}},
	{"java/io/PrintStream", Rows{102, 103}},
	{"java/io/RandomAccessFile", Rows{103, 113}},
	{"java/io/UnixFileSystem", Rows{113, 129}},
	{"java/lang/AssertionStatusDirectives", Rows{129, 130}},
	{"java/lang/AutoCloseable", Rows{130, 131}},
	{"java/lang/Boolean", Rows{131, 133}},
	{"java/lang/Byte", Rows{133, 134}},
	{"java/lang/Character", Rows{134, 136}},
	{"java/lang/Class", Rows{136, 165}},
	{"java/lang/ClassLoader", Rows{165, 174}},
	{"java/lang/Double", Rows{174, 177}},
	{"java/lang/Enum", Rows{177, 178}},
	{"java/lang/ExceptionInInitializerError", Rows{178, 179}},
	{"java/lang/Float", Rows{179, 182}},
	{"java/lang/Integer", Rows{182, 196}},
	{"java/lang/Iterable", Rows{196, 197}},
	{"java/lang/Long", Rows{197, 210}},
	{"java/lang/Math", Rows{210, 241}},
	{"java/lang/Module", Rows{241, 246}},
	{"java/lang/NullPointerException", Rows{246, 247}},
	{"java/lang/Object", Rows{247, 255}},
	{"java/lang/ProcessEnvironment", Rows{255, 256}},
	{"java/lang/ProcessHandleImpl", Rows{256, 263}},
	{"java/lang/ProcessHandleImpl$Info", Rows{263, 265}},
	{"java/lang/ProcessImpl", Rows{265, 267}},
	{"java/lang/Runtime", Rows{267, 272}},
	{"java/lang/ScopedValue$Carrier", Rows{272, 274}},
	{"java/lang/Short", Rows{274, 276}},
	{"java/lang/Shutdown", Rows{276, 279}},
	{"java/lang/StackFrameInfo", Rows{279, 280}},
	{"java/lang/StackStreamFactory", Rows{280, 281}},
	{"java/lang/StackStreamFactory$AbstractStackWalker", Rows{281, 285}},
	{"java/lang/StackTraceElement", Rows{285, 288}},
	{"java/lang/StrictMath", Rows{288, 319}},
	{"java/lang/String", Rows{319, 322}},
	{"java/lang/StringCoding", Rows{322, 325}},
	{"java/lang/StringLatin1", Rows{325, 331}},
	{"java/lang/StringUTF16", Rows{331, 339}},
	{"java/lang/System", Rows{339, 353}},
	{"java/lang/System$Out", Rows{353, 354}},
	{"java/lang/Terminator", Rows{354, 355}},
	{"java/lang/Thread", Rows{355, 383}},
	{"java/lang/ThreadGroup", Rows{383, 385}},
	{"java/lang/Throwable", Rows{385, 393}},
	{"java/lang/VirtualThread", Rows{393, 401}},
	{"java/lang/invoke/MethodHandle", Rows{401, 409}},
	{"java/lang/invoke/MethodHandleImpl", Rows{409, 411}},
	{"java/lang/invoke/MethodHandleNatives", Rows{411, 427}},
	{"java/lang/invoke/VarHandle", Rows{427, 458}},
	{"java/lang/management/MemoryUsage", Rows{458, 459}},
	{"java/lang/management/ThreadInfo", Rows{459, 460}},
	{"java/lang/ref/Finalizer", Rows{460, 463}},
	{"java/lang/ref/PhantomReference", Rows{463, 465}},
	{"java/lang/ref/Reference", Rows{465, 472}},
	{"java/lang/ref/WeakReference", Rows{472, 473}},
	{"java/lang/reflect/Array", Rows{473, 494}},
	{"java/lang/reflect/Executable", Rows{494, 496}},
	{"java/lang/reflect/Field", Rows{496, 497}},
	{"java/lang/reflect/InvocationTargetException", Rows{497, 498}},
	{"java/lang/reflect/Method", Rows{498, 500}},
	{"java/math/BigInteger", Rows{500, 504}},
	{"java/math/MutableBigInteger", Rows{504, 505}},
	{"java/net/Inet4Address", Rows{505, 506}},
	{"java/net/Inet4AddressImpl", Rows{506, 510}},
	{"java/net/Inet6Address", Rows{510, 511}},
	{"java/net/Inet6AddressImpl", Rows{511, 515}},
	{"java/net/InetAddress", Rows{515, 518}},
	{"java/net/InetSocketAddress", Rows{518, 519}},
	{"java/net/NetworkInterface", Rows{519, 531}},
	{"java/nio/DirectByteBuffer", Rows{531, 532}},
	{"java/nio/MappedMemoryUtils", Rows{532, 537}},
	{"java/nio/charset/Charset", Rows{537, 538}},
	{"java/time/Duration", Rows{538, 539}},
	{"java/time/Instant", Rows{539, 541}},
	{"java/time/OffsetDateTime", Rows{541, 542}},
	{"java/time/ZoneOffset", Rows{542, 544}},
	{"java/time/ZonedDateTime", Rows{544, 545}},
	{"java/util/ArrayList", Rows{545, 546}},
	{"java/util/Arrays", Rows{546, 550}},
	{"java/util/Base64$Decoder", Rows{550, 551}},
	{"java/util/Base64$Encoder", Rows{551, 552}},
	{"java/util/Collection", Rows{552, 553}},
	{"java/util/Date", Rows{553, 555}},
	{"java/util/DualPivotQuicksort", Rows{555, 559}},
	{"java/util/DualPivotQuicksort$Sorter", Rows{559, 560}},
	{"java/util/Enumeration", Rows{560, 561}},
	{"java/util/Iterator", Rows{561, 563}},
	{"java/util/LinkedHashMap", Rows{563, 564}},
	{"java/util/LinkedHashSet", Rows{564, 565}},
	{"java/util/List", Rows{565, 566}},
	{"java/util/Locale", Rows{566, 567}},
	{"java/util/Map", Rows{567, 571}},
	{"java/util/Map$Entry", Rows{571, 573}},
	{"java/util/Properties", Rows{573, 575}},
	{"java/util/TimeZone", Rows{575, 577}},
	{"java/util/jar/Attributes", Rows{577, 578}},
	{"java/util/jar/JarFile", Rows{578, 580}},
	{"java/util/prefs/FileSystemPreferences", Rows{580, 583}},
	{"java/util/stream/BaseStream", Rows{583, 584}},
	{"java/util/zip/Adler32", Rows{584, 587}},
	{"java/util/zip/CRC32", Rows{587, 590}},
	{"java/util/zip/CRC32C", Rows{590, 592}},
	{"java/util/zip/Deflater", Rows{592, 602}},
	{"java/util/zip/Inflater", Rows{602, 613}},
	{"java/util/zip/ZipFile", Rows{613, 614}},
	{"jdk/internal/foreign/abi/NativeEntryPoint", Rows{614, 617}},
	{"jdk/internal/foreign/abi/UpcallLinker", Rows{617, 619}},
	{"jdk/internal/foreign/abi/UpcallStubs", Rows{619, 621}},
	{"jdk/internal/io/JdkConsoleImpl", Rows{621, 622}},
	{"jdk/internal/jimage/NativeImageBuffer", Rows{622, 623}},
	{"jdk/internal/loader/BootLoader", Rows{623, 626}},
	{"jdk/internal/loader/ClassLoaderHelper", Rows{626, 627}},
	{"jdk/internal/loader/ClassLoaders$AppClassLoader", Rows{627, 629}},
	{"jdk/internal/loader/NativeLibraries", Rows{629, 633}},
	{"jdk/internal/loader/NativeLibrary", Rows{633, 634}},
	{"jdk/internal/loader/RawNativeLibraries", Rows{634, 636}},
	{"jdk/internal/loader/URLClassPath", Rows{636, 638}},
	{"jdk/internal/misc/CDS", Rows{638, 642}},
	{"jdk/internal/misc/PreviewFeatures", Rows{642, 643}},
	{"jdk/internal/misc/ScopedMemoryAccess", Rows{643, 645}},
	{"jdk/internal/misc/Signal", Rows{645, 649}},
	{"jdk/internal/misc/TerminatingThreadLocal", Rows{649, 650}},
	{"jdk/internal/misc/Unsafe", Rows{650, 785}},
	{"jdk/internal/misc/VM", Rows{785, 793}},
	{"jdk/internal/module/Modules", Rows{793, 794}},
	{"jdk/internal/perf/Perf", Rows{794, 799}},
	{"jdk/internal/platform/CgroupMetrics", Rows{799, 803}},
	{"jdk/internal/reflect/ConstantPool", Rows{803, 821}},
	{"jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", Rows{821, 822}},
	{"jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", Rows{822, 823}},
	{"jdk/internal/reflect/Reflection", Rows{823, 826}},
	{"jdk/internal/util/ArraysSupport", Rows{826, 828}},
	{"jdk/internal/util/Preconditions", Rows{828, 830}},
	{"jdk/internal/util/SystemProps", Rows{830, 831}},
	{"jdk/internal/util/SystemProps$Raw", Rows{831, 833}},
	{"jdk/internal/vm/Continuation", Rows{833, 840}},
	{"jdk/internal/vm/ContinuationSupport", Rows{840, 841}},
	{"jdk/internal/vm/ForeignLinkerSupport", Rows{841, 842}},
	{"jdk/internal/vm/ThreadSnapshot", Rows{842, 843}},
	{"jdk/internal/vm/vector/VectorSupport", Rows{843, 846}},
	{"jdk/net/LinuxSocketOptions", Rows{846, 861}},
	{"sun/awt/FontDescriptor", Rows{861, 862}},
	{"sun/awt/PlatformFont", Rows{862, 863}},
	{"sun/awt/X11/GtkFileDialogPeer", Rows{863, 864}},
	{"sun/awt/X11/XToolkit", Rows{864, 865}},
	{"sun/awt/X11/XWindow", Rows{865, 866}},
	{"sun/awt/X11GraphicsConfig", Rows{866, 867}},
	{"sun/awt/X11InputMethodBase", Rows{867, 868}},
	{"sun/awt/image/ByteComponentRaster", Rows{868, 869}},
	{"sun/awt/image/BytePackedRaster", Rows{869, 870}},
	{"sun/awt/image/GifImageDecoder", Rows{870, 871}},
	{"sun/awt/image/ImageRepresentation", Rows{871, 872}},
	{"sun/awt/image/IntegerComponentRaster", Rows{872, 873}},
	{"sun/awt/image/ShortComponentRaster", Rows{873, 874}},
	{"sun/instrument/InstrumentationImpl", Rows{874, 889}},
	{"sun/java2d/Disposer", Rows{889, 890}},
	{"sun/java2d/SurfaceData", Rows{890, 891}},
	{"sun/java2d/pipe/Region", Rows{891, 892}},
	{"sun/java2d/pipe/ShapeSpanIterator", Rows{892, 893}},
	{"sun/java2d/xr/XRBackendNative", Rows{893, 894}},
	{"sun/java2d/xr/XRSurfaceData", Rows{894, 895}},
	{"sun/launcher/LauncherHelper", Rows{895, 896}},
	{"sun/management/ClassLoadingImpl", Rows{896, 897}},
	{"sun/management/GarbageCollectorImpl", Rows{897, 900}},
	{"sun/management/MemoryImpl", Rows{900, 904}},
	{"sun/management/MemoryManagerImpl", Rows{904, 906}},
	{"sun/management/MemoryPoolImpl", Rows{906, 912}},
	{"sun/management/ThreadImpl", Rows{912, 929}},
	{"sun/management/VMManagementImpl", Rows{929, 948}},
	{"sun/net/PortConfig", Rows{948, 950}},
	{"sun/net/dns/ResolverConfigurationImpl", Rows{950, 951}},
	{"sun/net/spi/DefaultProxySelector", Rows{951, 952}},
	{"sun/nio/ch/DatagramChannelImpl", Rows{952, 955}},
	{"sun/nio/ch/DatagramDispatcher", Rows{955, 960}},
	{"sun/nio/ch/EPoll", Rows{960, 966}},
	{"sun/nio/ch/EventFD", Rows{966, 968}},
	{"sun/nio/ch/FileDispatcherImpl", Rows{968, 971}},
	{"sun/nio/ch/FileKey", Rows{971, 972}},
	{"sun/nio/ch/IOUtil", Rows{972, 983}},
	{"sun/nio/ch/InheritedChannel", Rows{983, 994}},
	{"sun/nio/ch/Interruptible", Rows{994, 996}},
	{"sun/nio/ch/NativeSocketAddress", Rows{996, 1008}},
	{"sun/nio/ch/NativeThread", Rows{1008, 1012}},
	{"sun/nio/ch/Net", Rows{1012, 1052}},
	{"sun/nio/ch/PollSelectorImpl", Rows{1052, 1053}},
	{"sun/nio/ch/SocketDispatcher", Rows{1053, 1057}},
	{"sun/nio/ch/UnixAsynchronousSocketChannelImpl", Rows{1057, 1058}},
	{"sun/nio/ch/UnixDispatcher", Rows{1058, 1061}},
	{"sun/nio/ch/UnixDomainSockets", Rows{1061, 1067}},
	{"sun/nio/ch/UnixFileDispatcherImpl", Rows{1067, 1086}},
	{"sun/nio/cs/ISO_8859_1$Encoder", Rows{1086, 1087}},
	{"sun/nio/fs/LinuxNativeDispatcher", Rows{1087, 1093}},
	{"sun/nio/fs/LinuxWatchService", Rows{1093, 1101}},
	{"sun/nio/fs/UnixException", Rows{1101, 1102}},
	{"sun/nio/fs/UnixFileSystem", Rows{1102, 1104}},
	{"sun/nio/fs/UnixNativeDispatcher", Rows{1104, 1153}},
	{"sun/rmi/transport/GC", Rows{1153, 1154}},
	{"sun/security/provider/DigestBase", Rows{1154, 1156}},
	{"sun/security/provider/SHA", Rows{1156, 1157}},
	{"sun/security/provider/SHA2", Rows{1157, 1158}},
	{"sun/security/provider/SHA5", Rows{1158, 1159}},
}

var rows = [...]row{
	// com/sun/crypto/provider/ChaCha20Cipher
	{"implChaCha20Block", "([I[B)I", ChaCha20Block, Stub},
	// com/sun/crypto/provider/CipherBlockChaining
	{"implDecrypt", "([BII[BI)I", CBCDecrypt, Replaced | Native},
	{"implEncrypt", "([BII[BI)I", CBCEncrypt, Replaced | Native},
	// com/sun/crypto/provider/CounterMode
	{"implCrypt", "([BII[BI)I", CounterModeCrypt, Replaced | Native},
	// com/sun/crypto/provider/ElectronicCodeBook
	{"implECBDecrypt", "([BII[BI)I", ECBDecrypt, Replaced | Native},
	{"implECBEncrypt", "([BII[BI)I", ECBEncrypt, Replaced | Native},
	// com/sun/crypto/provider/GHASH
	{"processBlocks", "([BII[J[J)V", GHASHProcessBlocks, Replaced | Native},
	// com/sun/crypto/provider/SymmetricCipher
	{"decryptBlock", "([BI[BI)V", CipherDecryptBlock, Called},
	{"encryptBlock", "([BI[BI)V", CipherEncryptBlock, Called},
	// com/sun/management/GcInfo
	{"<init>", "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V", NewGcInfo, Called},
	// com/sun/management/internal/Flag
	{"<init>", "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V", NewVMFlag, Called},
	{"getAllFlagNames", "()[Ljava/lang/String;", VMFlagGetAllFlagNames, Native},
	{"getFlags", "([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I", VMFlagGetFlags, Native},
	{"getInternalFlagCount", "()I", VMFlagGetInternalFlagCount, Native},
	{"initialize", "()V", Nothing, Native},
	// com/sun/management/internal/GarbageCollectorExtImpl
	{"<init>", "(Ljava/lang/String;)V", NewGarbageCollectorExtImpl, Called},
	{"createGCNotification", "(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V", CollectorBeanNotify, Called},
	{"getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;", CollectorBeanGetInfoBuilder, Called},
	{"setNotificationEnabled", "(Lcom/sun/management/GarbageCollectorMXBean;Z)V", CollectorBeanSetNotificationEnabled, Native},
	// com/sun/management/internal/GcInfoBuilder
	{"fillGcAttributeInfo", "(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/String;[C[Ljava/lang/String;)V", CollectorBeanFillGcAttributeInfo, Native},
	{"getLastGcInfo0", "(Ljava/lang/management/GarbageCollectorMXBean;I[Ljava/lang/Object;[C[Ljava/lang/management/MemoryUsage;[Ljava/lang/management/MemoryUsage;)Lcom/sun/management/GcInfo;", CollectorBeanGetLastGcInfo, Native},
	{"getNumGcExtAttributes", "(Ljava/lang/management/GarbageCollectorMXBean;)I", CollectorBeanGetNumGcExtAttributes, Native},
	// com/sun/management/internal/OperatingSystemImpl
	{"getCommittedVirtualMemorySize0", "()J", SystemBeanGetCommittedVirtualMemorySize, Native},
	{"getCpuLoad0", "()D", SystemBeanGetCpuLoad, Native},
	{"getFreeMemorySize0", "()J", SystemBeanGetFreeMemorySize, Native},
	{"getFreeSwapSpaceSize0", "()J", SystemBeanGetFreeSwapSpaceSize, Native},
	{"getHostConfiguredCpuCount0", "()I", SystemBeanGetHostConfiguredCpuCount, Native},
	{"getHostOnlineCpuCount0", "()I", SystemBeanGetHostOnlineCpuCount, Native},
	{"getHostTotalCpuTicks0", "()J", SystemBeanGetHostTotalCpuTicks, Native},
	{"getMaxFileDescriptorCount0", "()J", SystemBeanGetMaxFileDescriptorCount, Native},
	{"getOpenFileDescriptorCount0", "()J", SystemBeanGetOpenFileDescriptorCount, Native},
	{"getProcessCpuLoad0", "()D", SystemBeanGetProcessCpuLoad, Native},
	{"getProcessCpuTime0", "()J", SystemBeanGetProcessCpuTime, Native},
	{"getSingleCpuLoad0", "(I)D", SystemBeanGetSingleCpuLoad, Native},
	{"getTotalMemorySize0", "()J", SystemBeanGetTotalMemorySize, Native},
	{"getTotalSwapSpaceSize0", "()J", SystemBeanGetTotalSwapSpaceSize, Native},
	{"initialize0", "()V", Nothing, Native},
	// com/sun/security/auth/module/UnixSystem
	{"getUnixInfo", "()V", UnixSystemGetUnixInfo, Native},
	// java/awt/AWTEvent
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Checkbox
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/CheckboxMenuItem
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Choice
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Component
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Container
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Cursor
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Dialog
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Dimension
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Event
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Font
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/FontMetrics
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Frame
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Insets
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Label
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Menu
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/MenuBar
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/MenuItem
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/ScrollPane
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/ScrollPaneAdjustable
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Scrollbar
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/TextArea
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Toolkit
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/TrayIcon
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/Window
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/event/InputEvent
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/event/KeyEvent
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/event/MouseEvent
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/image/BufferedImage
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/image/ColorModel
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/image/IndexColorModel
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/image/Kernel
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/image/Raster
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/image/SampleModel
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/awt/image/SinglePixelPackedSampleModel
	{"initIDs", "()V", InitDrawingIDs, Native},
	// java/io/Console
	{"istty", "()Z", ConsoleIsTerminal, Native},
	{"ttyStatus", "()I", ConsoleTerminalStatus, Native},
	// java/io/FileCleanable
	{"cleanupClose0", "(IJ)V", DescriptorCleanupClose, Native},
	// java/io/FileDescriptor
	{"close0", "()V", DescriptorClose, Native},
	{"getAppend", "(I)Z", DescriptorGetAppend, Native | Called},
	{"getHandle", "(I)J", DescriptorGetHandle, Native},
	{"initIDs", "()V", Nothing, Native},
	{"sync0", "()V", DescriptorSync, Native},
	// java/io/FileInputStream
	{"available0", "()I", StreamAvailable, Native},
	{"initIDs", "()V", Nothing, Native},
	{"isRegularFile0", "(Ljava/io/FileDescriptor;)Z", StreamIsRegularFile, Native},
	{"length0", "()J", StreamLength, Native},
	{"open0", "(Ljava/lang/String;)V", StreamOpenInput, Native},
	{"position0", "()J", StreamPosition, Native},
	{"read0", "()I", StreamRead, Native},
	{"readBytes", "([BII)I", StreamReadBytes, Native},
	{"skip0", "(J)J", StreamSkip, Native},
	// java/io/FileNotFoundException
	{"<init>", "(Ljava/lang/String;Ljava/lang/String;)V", NewFileNotFoundException, Called},
	// java/io/FileOutputStream
	{"initIDs", "()V", Nothing, Native},
	{"open0", "(Ljava/lang/String;Z)V", StreamOpenOutput, Native},
	{"write", "(IZ)V", StreamWrite, Native},
	{"writeBytes", "([BIIZ)V", StreamWriteBytes, Native},
	// java/io/InputStream
	{"read", "()I", InputStreamReadByte, Called},
	{"read", "([BII)I", InputStreamRead, Called},
	// java/io/InputStreamReader
	{"<init>", "(Ljava/io/InputStream;Ljava/lang/String;)V", NewInputStreamReader, Called},
	// java/io/ObjectStreamClass
	{"hasStaticInitializer", "(Ljava/lang/Class;)Z", ObjectStreamClassHasStaticInitializer, Native},
	{"initNative", "()V", Nothing, Native},
	// java/io/OutputStream
	{"write", "(I)V", OutputStreamWriteByte, Called},
	{"write", "([BII)V", OutputStreamWrite, Called},
	// java/io/PrintStream
	{"println", "(Ljava/lang/String;)V", PrintStreamPrintln, Called},
	// java/io/RandomAccessFile
	{"getFilePointer", "()J", StreamPosition, Native},
	{"initIDs", "()V", Nothing, Native},
	{"length0", "()J", StreamLength, Native},
	{"open0", "(Ljava/lang/String;I)V", StreamOpenRandomAccess, Native},
	{"read0", "()I", StreamRead, Native},
	{"readBytes0", "([BII)I", StreamReadBytes, Native},
	{"seek0", "(J)V", StreamSeek, Native},
	{"setLength0", "(J)V", StreamSetLength, Native},
	{"write0", "(I)V", StreamWrite, Native},
	{"writeBytes0", "([BII)V", StreamWriteBytes, Native},
	// java/io/UnixFileSystem
	{"canonicalize0", "(Ljava/lang/String;)Ljava/lang/String;", FileCanonicalize, Native},
	{"checkAccess0", "(Ljava/io/File;I)Z", FileCheckAccess, Native},
	{"createDirectory0", "(Ljava/io/File;)Z", FileCreateDirectory, Native},
	{"createFileExclusively0", "(Ljava/lang/String;)Z", FileCreateFileExclusively, Native},
	{"delete0", "(Ljava/io/File;)Z", FileDelete, Native},
	{"getBooleanAttributes0", "(Ljava/io/File;)I", FileGetBooleanAttributes, Native},
	{"getLastModifiedTime0", "(Ljava/io/File;)J", FileGetLastModifiedTime, Native},
	{"getLength0", "(Ljava/io/File;)J", FileGetLength, Native},
	{"getNameMax0", "(Ljava/lang/String;)J", FileGetNameMax, Native},
	{"getSpace0", "(Ljava/io/File;I)J", FileGetSpace, Native},
	{"initIDs", "()V", Nothing, Native},
	{"list0", "(Ljava/io/File;)[Ljava/lang/String;", FileList, Native},
	{"rename0", "(Ljava/io/File;Ljava/io/File;)Z", FileRename, Native},
	{"setLastModifiedTime0", "(Ljava/io/File;J)Z", FileSetLastModifiedTime, Native},
	{"setPermission0", "(Ljava/io/File;IZZ)Z", FileSetPermission, Native},
	{"setReadOnly0", "(Ljava/io/File;)Z", FileSetReadOnly, Native},
	// java/lang/AssertionStatusDirectives
	{"<init>", "()V", NewAssertionStatusDirectives, Called},
	// java/lang/AutoCloseable
	{"close", "()V", AutoCloseableClose, Called},
	// java/lang/Boolean
	{"getBoolean", "(Ljava/lang/String;)Z", BooleanGetBoolean, Called},
	{"valueOf", "(Z)Ljava/lang/Boolean;", BooleanValueOf, Called},
	// java/lang/Byte
	{"valueOf", "(B)Ljava/lang/Byte;", ByteValueOf, Called},
	// java/lang/Character
	{"reverseBytes", "(C)C", ShortReverseBytes, Intrinsic},
	{"valueOf", "(C)Ljava/lang/Character;", CharacterValueOf, Intrinsic | Called},
	// java/lang/Class
	{"cast", "(Ljava/lang/Object;)Ljava/lang/Object;", ClassCast, Intrinsic},
	{"desiredAssertionStatus0", "(Ljava/lang/Class;)Z", ClassDesiredAssertionStatus, Native},
	{"forName0", "(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;", ClassForName, Native},
	{"getClassAccessFlagsRaw0", "()I", ClassGetClassAccessFlagsRaw, Native},
	{"getClassFileVersion0", "()I", ClassGetClassFileVersion, Native},
	{"getConstantPool", "()Ljdk/internal/reflect/ConstantPool;", ClassGetConstantPool, Native},
	{"getDeclaredClasses0", "()[Ljava/lang/Class;", ClassGetDeclaredClasses, Native},
	{"getDeclaredConstructors0", "(Z)[Ljava/lang/reflect/Constructor;", ClassGetDeclaredConstructors, Native},
	{"getDeclaredFields0", "(Z)[Ljava/lang/reflect/Field;", ClassGetDeclaredFields, Native},
	{"getDeclaredMethods0", "(Z)[Ljava/lang/reflect/Method;", ClassGetDeclaredMethods, Native},
	{"getDeclaringClass0", "()Ljava/lang/Class;", ClassGetDeclaringClass, Native},
	{"getEnclosingMethod0", "()[Ljava/lang/Object;", ClassGetEnclosingMethod, Native},
	{"getGenericSignature0", "()Ljava/lang/String;", ClassGetGenericSignature, Native},
	{"getInterfaces0", "()[Ljava/lang/Class;", ClassGetInterfaces, Native},
	{"getNestHost0", "()Ljava/lang/Class;", ClassGetNestHost, Native},
	{"getNestMembers0", "()[Ljava/lang/Class;", ClassGetNestMembers, Native},
	{"getPermittedSubclasses0", "()[Ljava/lang/Class;", ClassGetPermittedSubclasses, Native},
	{"getPrimitiveClass", "(Ljava/lang/String;)Ljava/lang/Class;", ClassGetPrimitiveClass, Native},
	{"getRawAnnotations", "()[B", ClassGetRawAnnotations, Native},
	{"getRawTypeAnnotations", "()[B", ClassGetRawTypeAnnotations, Native},
	{"getRecordComponents0", "()[Ljava/lang/reflect/RecordComponent;", ClassGetRecordComponents, Native},
	{"getSimpleBinaryName0", "()Ljava/lang/String;", ClassGetSimpleBinaryName, Native},
	{"getSuperclass", "()Ljava/lang/Class;", ClassGetSuperclass, Native | Intrinsic | Stub},
	{"initClassName", "()Ljava/lang/String;", ClassInitClassName, Native},
	{"isAssignableFrom", "(Ljava/lang/Class;)Z", ClassIsAssignableFrom, Native | Intrinsic | Stub},
	{"isHidden", "()Z", ClassIsHidden, Native | Intrinsic},
	{"isInstance", "(Ljava/lang/Object;)Z", ClassIsInstance, Native | Intrinsic | Stub},
	{"isRecord0", "()Z", ClassIsRecord, Native},
	{"registerNatives", "()V", Nothing, Native},
	// java/lang/ClassLoader
	{"defineClass0", "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BIILjava/security/ProtectionDomain;ZILjava/lang/Object;)Ljava/lang/Class;", DefineByLookup, Native},
	{"defineClass1", "(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;", DefineFromArray, Native},
	{"defineClass2", "(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;IILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;", DefineFromBuffer, Native},
	{"findBootstrapClass", "(Ljava/lang/String;)Ljava/lang/Class;", ClassLoaderFindBootstrapClass, Native},
	{"findLoadedClass0", "(Ljava/lang/String;)Ljava/lang/Class;", ClassLoaderFindLoadedClass, Native},
	{"findNative", "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J", ClassLoaderFindNative, Called},
	{"loadClass", "(Ljava/lang/String;)Ljava/lang/Class;", ClassLoaderLoadClass, Called},
	{"registerNatives", "()V", Nothing, Native},
	{"retrieveDirectives", "()Ljava/lang/AssertionStatusDirectives;", ClassLoaderRetrieveDirectives, Native},
	// java/lang/Double
	{"doubleToRawLongBits", "(D)J", BitCast, Native | Intrinsic},
	{"longBitsToDouble", "(J)D", BitCast, Native | Intrinsic},
	{"valueOf", "(D)Ljava/lang/Double;", DoubleValueOf, Called},
	// java/lang/Enum
	{"valueOf", "(Ljava/lang/Class;Ljava/lang/String;)Ljava/lang/Enum;", EnumValueOf, Called},
	// java/lang/ExceptionInInitializerError
	{"<init>", "(Ljava/lang/String;)V", NewExceptionInInitializerError, Called},
	// java/lang/Float
	{"floatToRawIntBits", "(F)I", BitCast, Native | Intrinsic},
	{"intBitsToFloat", "(I)F", BitCast, Native | Intrinsic},
	{"valueOf", "(F)Ljava/lang/Float;", FloatValueOf, Called},
	// java/lang/Integer
	{"<init>", "(I)V", NewInteger, Called},
	{"bitCount", "(I)I", IntegerBitCount, Intrinsic},
	{"compare", "(II)I", IntegerCompare, Intrinsic},
	{"compareUnsigned", "(II)I", IntegerCompareUnsigned, Intrinsic},
	{"compress", "(II)I", IntegerCompress, Stub},
	{"divideUnsigned", "(II)I", IntegerDivideUnsigned, Intrinsic},
	{"expand", "(II)I", IntegerExpand, Stub},
	{"numberOfLeadingZeros", "(I)I", IntegerLeadingZeros, Intrinsic},
	{"numberOfTrailingZeros", "(I)I", IntegerTrailingZeros, Intrinsic},
	{"remainderUnsigned", "(II)I", IntegerRemainderUnsigned, Intrinsic},
	{"reverseBytes", "(I)I", IntegerReverseBytes, Intrinsic},
	{"rotateLeft", "(II)I", IntegerRotateLeft, Intrinsic},
	{"rotateRight", "(II)I", IntegerRotateRight, Intrinsic},
	{"valueOf", "(I)Ljava/lang/Integer;", IntegerValueOf, Intrinsic | Called},
	// java/lang/Iterable
	{"iterator", "()Ljava/util/Iterator;", IterableIterator, Called},
	// java/lang/Long
	{"bitCount", "(J)I", IntegerBitCount, Intrinsic},
	{"compare", "(JJ)I", IntegerCompare, Intrinsic},
	{"compareUnsigned", "(JJ)I", IntegerCompareUnsigned, Intrinsic},
	{"compress", "(JJ)J", LongCompress, Stub},
	{"divideUnsigned", "(JJ)J", IntegerDivideUnsigned, Intrinsic},
	{"expand", "(JJ)J", LongExpand, Stub},
	{"numberOfLeadingZeros", "(J)I", IntegerLeadingZeros, Intrinsic},
	{"numberOfTrailingZeros", "(J)I", IntegerTrailingZeros, Intrinsic},
	{"remainderUnsigned", "(JJ)J", IntegerRemainderUnsigned, Intrinsic},
	{"reverseBytes", "(J)J", IntegerReverseBytes, Intrinsic},
	{"rotateLeft", "(JI)J", IntegerRotateLeft, Intrinsic},
	{"rotateRight", "(JI)J", IntegerRotateRight, Intrinsic},
	{"valueOf", "(J)Ljava/lang/Long;", LongValueOf, Intrinsic | Called},
	// java/lang/Math
	{"abs", "(D)D", MathAbs, Intrinsic},
	{"abs", "(F)F", MathAbs, Intrinsic},
	{"abs", "(I)I", MathAbs, Intrinsic},
	{"abs", "(J)J", MathAbs, Intrinsic},
	{"addExact", "(II)I", MathAddExact, Intrinsic},
	{"addExact", "(JJ)J", MathAddExact, Intrinsic},
	{"ceil", "(D)D", MathCeil, Intrinsic},
	{"exp", "(D)D", MathExp, Intrinsic},
	{"floor", "(D)D", MathFloor, Intrinsic},
	{"fma", "(DDD)D", MathFMA, Intrinsic},
	{"fma", "(FFF)F", MathFMA, Intrinsic},
	{"log", "(D)D", MathLog, Intrinsic},
	{"max", "(DD)D", MathMax, Intrinsic},
	{"max", "(FF)F", MathMax, Intrinsic},
	{"max", "(II)I", MathMax, Intrinsic},
	{"max", "(JJ)J", MathMax, Intrinsic},
	{"min", "(DD)D", MathMin, Intrinsic},
	{"min", "(FF)F", MathMin, Intrinsic},
	{"min", "(II)I", MathMin, Intrinsic},
	{"min", "(JJ)J", MathMin, Intrinsic},
	{"multiplyExact", "(II)I", MathMultiplyExact, Intrinsic},
	{"multiplyExact", "(JJ)J", MathMultiplyExact, Intrinsic},
	{"multiplyHigh", "(JJ)J", MathMultiplyHigh, Intrinsic},
	{"pow", "(DD)D", MathPow, Intrinsic},
	{"rint", "(D)D", MathRint, Intrinsic},
	{"round", "(D)J", MathRound, Intrinsic},
	{"round", "(F)I", MathRound, Intrinsic},
	{"sqrt", "(D)D", MathSqrt, Intrinsic},
	{"subtractExact", "(II)I", MathSubtractExact, Intrinsic},
	{"subtractExact", "(JJ)J", MathSubtractExact, Intrinsic},
	{"unsignedMultiplyHigh", "(JJ)J", MathUnsignedMultiplyHigh, Intrinsic},
	// java/lang/Module
	{"addExports0", "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V", ModuleAddExports, Native},
	{"addExportsToAll0", "(Ljava/lang/Module;Ljava/lang/String;)V", ModuleAddExportsToAll, Native},
	{"addExportsToAllUnnamed0", "(Ljava/lang/Module;Ljava/lang/String;)V", ModuleAddExportsToAllUnnamed, Native},
	{"addReads0", "(Ljava/lang/Module;Ljava/lang/Module;)V", ModuleAddReads, Native},
	{"defineModule0", "(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V", ModuleDefineModule, Native},
	// java/lang/NullPointerException
	{"getExtendedNPEMessage", "()Ljava/lang/String;", NullPointerMessage, Native},
	// java/lang/Object
	{"<init>", "()V", ObjectInit, Replaced | Intrinsic | Native},
	{"clone", "()Ljava/lang/Object;", ObjectClone, Native | Intrinsic | Stub},
	{"getClass", "()Ljava/lang/Class;", ObjectGetClass, Native | Intrinsic},
	{"hashCode", "()I", ObjectHashCode, Native | Intrinsic | Stub},
	{"notify", "()V", ObjectNotify, Native | Intrinsic},
	{"notifyAll", "()V", ObjectNotifyAll, Native | Intrinsic},
	{"toString", "()Ljava/lang/String;", ObjectToString, Called},
	{"wait0", "(J)V", ObjectWait, Native},
	// java/lang/ProcessEnvironment
	{"environ", "()[[B", ProcessEnvironmentEnviron, Native},
	// java/lang/ProcessHandleImpl
	{"destroy0", "(JJZ)Z", ProcessHandleDestroy, Native},
	{"getCurrentPid0", "()J", ProcessHandleGetCurrentPid, Native},
	{"getProcessPids0", "(J[J[J[J)I", ProcessHandleGetProcessPids, Native},
	{"initNative", "()V", Nothing, Native},
	{"isAlive0", "(J)J", ProcessHandleIsAlive, Native},
	{"parent0", "(JJ)J", ProcessHandleParent, Native},
	{"waitForProcessExit0", "(JZ)I", ProcessHandleWaitForProcessExit, Native},
	// java/lang/ProcessHandleImpl$Info
	{"info0", "(J)V", ProcessInfoFill, Native},
	{"initIDs", "()V", Nothing, Native},
	// java/lang/ProcessImpl
	{"forkAndExec", "(I[B[B[BI[BI[B[IZ)I", ProcessForkAndExec, Native},
	{"init", "()V", ProcessInit, Native},
	// java/lang/Runtime
	{"availableProcessors", "()I", RuntimeAvailableProcessors, Native},
	{"freeMemory", "()J", RuntimeFreeMemory, Native},
	{"gc", "()V", RuntimeGC, Native},
	{"maxMemory", "()J", RuntimeMaxMemory, Native},
	{"totalMemory", "()J", RuntimeTotalMemory, Native},
	// java/lang/ScopedValue$Carrier
	{"runWith", "(Ljava/lang/ScopedValue$Snapshot;Ljava/lang/Runnable;)V", RunWithScopedValues, Known},
	{"runWith", "(Ljava/lang/ScopedValue$Snapshot;Ljava/lang/ScopedValue$CallableOp;)Ljava/lang/Object;", RunWithScopedValues, Known},
	// java/lang/Short
	{"reverseBytes", "(S)S", ShortReverseBytes, Intrinsic},
	{"valueOf", "(S)Ljava/lang/Short;", ShortValueOf, Intrinsic | Called},
	// java/lang/Shutdown
	{"beforeHalt", "()V", ShutdownBeforeHalt, Native},
	{"halt0", "(I)V", ShutdownHalt, Native},
	{"shutdown", "()V", ShutdownShutdown, Called},
	// java/lang/StackFrameInfo
	{"expandStackFrameInfo", "()V", StackFrameInfoExpand, Native},
	// java/lang/StackStreamFactory
	{"checkStackWalkModes", "()Z", StackStreamFactoryCheckStackWalkModes, Native},
	// java/lang/StackStreamFactory$AbstractStackWalker
	{"callStackWalk", "(IILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;", AbstractStackWalkerCallStackWalk, Native},
	{"doStackWalk", "(JIIII)Ljava/lang/Object;", AbstractStackWalkerDoStackWalk, Called},
	{"fetchStackFrames", "(IJIII[Ljava/lang/Object;)I", AbstractStackWalkerFetchStackFrames, Native},
	{"setContinuation", "(J[Ljava/lang/Object;Ljdk/internal/vm/Continuation;)V", AbstractStackWalkerSetContinuation, Native},
	// java/lang/StackTraceElement
	{"initStackTraceElement", "(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V", InitStackTraceElement, Native},
	{"initStackTraceElements", "([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V", InitStackTraceElements, Native},
	{"of", "([Ljava/lang/StackTraceElement;)[Ljava/lang/StackTraceElement;", StackTraceElementOf, Called},
	// java/lang/StrictMath
	{"abs", "(D)D", MathAbs, Intrinsic},
	{"abs", "(F)F", MathAbs, Intrinsic},
	{"abs", "(I)I", MathAbs, Intrinsic},
	{"abs", "(J)J", MathAbs, Intrinsic},
	{"addExact", "(II)I", MathAddExact, Intrinsic},
	{"addExact", "(JJ)J", MathAddExact, Intrinsic},
	{"ceil", "(D)D", MathCeil, Intrinsic},
	{"exp", "(D)D", MathExp, Intrinsic},
	{"floor", "(D)D", MathFloor, Intrinsic},
	{"fma", "(DDD)D", MathFMA, Intrinsic},
	{"fma", "(FFF)F", MathFMA, Intrinsic},
	{"log", "(D)D", MathLog, Intrinsic},
	{"max", "(DD)D", MathMax, Intrinsic},
	{"max", "(FF)F", MathMax, Intrinsic},
	{"max", "(II)I", MathMax, Intrinsic},
	{"max", "(JJ)J", MathMax, Intrinsic},
	{"min", "(DD)D", MathMin, Intrinsic},
	{"min", "(FF)F", MathMin, Intrinsic},
	{"min", "(II)I", MathMin, Intrinsic},
	{"min", "(JJ)J", MathMin, Intrinsic},
	{"multiplyExact", "(II)I", MathMultiplyExact, Intrinsic},
	{"multiplyExact", "(JJ)J", MathMultiplyExact, Intrinsic},
	{"multiplyHigh", "(JJ)J", MathMultiplyHigh, Intrinsic},
	{"pow", "(DD)D", MathPow, Intrinsic},
	{"rint", "(D)D", MathRint, Intrinsic},
	{"round", "(D)J", MathRound, Intrinsic},
	{"round", "(F)I", MathRound, Intrinsic},
	{"sqrt", "(D)D", MathSqrt, Intrinsic},
	{"subtractExact", "(II)I", MathSubtractExact, Intrinsic},
	{"subtractExact", "(JJ)J", MathSubtractExact, Intrinsic},
	{"unsignedMultiplyHigh", "(JJ)J", MathUnsignedMultiplyHigh, Intrinsic},
	// java/lang/String
	{"<init>", "([BLjava/nio/charset/Charset;)V", NewString, Called},
	{"getBytes", "(Ljava/nio/charset/Charset;)[B", StringGetBytes, Called},
	{"intern", "()Ljava/lang/String;", StringIntern, Native},
	// java/lang/StringCoding
	{"countPositives", "([BII)I", CodingCountPositives, Stub},
	{"implEncodeAsciiArray", "([CI[BII)I", CodingEncodeAsciiArray, Stub},
	{"implEncodeISOArray", "([BI[BII)I", CodingEncodeISOArray, Stub},
	// java/lang/StringLatin1
	{"compareTo", "([B[B)I", Latin1CompareTo, Stub},
	{"equals", "([B[B)Z", Latin1Equals, Stub},
	{"indexOf", "([BI[BII)I", Latin1IndexOf, Stub},
	{"indexOfChar", "([BIII)I", Latin1IndexOfChar, Stub},
	{"inflate", "([BI[BII)V", Latin1InflateToBytes, Stub},
	{"inflate", "([BI[CII)V", Latin1InflateToChars, Stub},
	// java/lang/StringUTF16
	{"compareTo", "([B[B)I", UTF16CompareTo, Stub},
	{"compress", "([BI[BII)I", UTF16CompressBytes, Stub},
	{"compress", "([CI[BII)I", UTF16CompressChars, Stub},
	{"getChar", "([BI)C", UTF16GetChar, Intrinsic},
	{"indexOfChar", "([BIII)I", UTF16IndexOfChar, Stub},
	{"indexOfLatin1Unsafe", "([BI[BII)I", UTF16IndexOfLatin1Unsafe, Stub},
	{"indexOfUnsafe", "([BI[BII)I", UTF16IndexOfUnsafe, Stub},
	{"putChar", "([BII)V", UTF16PutChar, Intrinsic},
	// java/lang/System
	{"arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", SystemArraycopy, Native | Intrinsic | Stub},
	{"currentTimeMillis", "()J", SystemCurrentTimeMillis, Native},
	{"getProperty", "(Ljava/lang/String;)Ljava/lang/String;", SystemGetProperty, Called},
	{"identityHashCode", "(Ljava/lang/Object;)I", SystemIdentityHashCode, Native | Intrinsic | Stub},
	{"initPhase1", "()V", SystemInitPhase1, Called},
	{"initPhase2", "(ZZ)I", SystemInitPhase2, Called},
	{"initPhase3", "()V", SystemInitPhase3, Called},
	{"mapLibraryName", "(Ljava/lang/String;)Ljava/lang/String;", SystemMapLibraryName, Native},
	{"nanoTime", "()J", SystemNanoTime, Native | Intrinsic | Stub},
	{"newPrintStream", "(Ljava/io/OutputStream;Ljava/lang/String;)Ljava/io/PrintStream;", SystemNewPrintStream, Called},
	{"registerNatives", "()V", Nothing, Native},
	{"setErr0", "(Ljava/io/PrintStream;)V", SystemSetErr, Native},
	{"setIn0", "(Ljava/io/InputStream;)V", SystemSetIn, Native},
	{"setOut0", "(Ljava/io/PrintStream;)V", SystemSetOut, Native},
	// java/lang/System$Out
	{"<init>", "(Ljava/io/FileDescriptor;)V", NewSystemOut, Called},
	// java/lang/Terminator
	{"setup", "()V", TerminatorSetup, Called},
	// java/lang/Thread
	{"<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V", NewNumberedThread, Called},
	{"<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", NewThread, Called},
	{"clearInterruptEvent", "()V", ThreadClearInterruptEvent, Native},
	{"currentCarrierThread", "()Ljava/lang/Thread;", ThreadCurrentCarrier, Native | Intrinsic},
	{"currentThread", "()Ljava/lang/Thread;", ThreadCurrent, Native | Intrinsic},
	{"dispatchUncaughtException", "(Ljava/lang/Throwable;)V", ThreadDispatchUncaughtException, Called},
	{"dumpThreads", "([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;", ThreadDumpThreads, Native},
	{"ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V", ThreadEnsureMaterializedForStackWalk, Native},
	{"exit", "()V", ThreadExit, Called},
	{"findScopedValueBindings", "()Ljava/lang/Object;", ThreadFindScopedValueBindings, Native},
	{"getAllThreads", "()[Ljava/lang/Thread;", ThreadGetAllThreads, Called},
	{"getNextThreadIdOffset", "()J", ThreadGetNextThreadIdOffset, Native},
	{"getStackTrace0", "()Ljava/lang/Object;", ThreadGetStackTrace, Native},
	{"getThreads", "()[Ljava/lang/Thread;", ThreadGetThreads, Native},
	{"holdsLock", "(Ljava/lang/Object;)Z", ThreadHoldsLock, Native},
	{"interrupt0", "()V", ThreadInterrupt, Native},
	{"onSpinWait", "()V", ThreadOnSpinWait, Intrinsic},
	{"registerNatives", "()V", Nothing, Native},
	{"run", "()V", ThreadRun, Called},
	{"runWith", "(Ljava/lang/Object;Ljava/lang/Runnable;)V", RunWithScopedValues, Known},
	{"scopedValueCache", "()[Ljava/lang/Object;", ThreadScopedValueCache, Native | Intrinsic},
	{"setCurrentThread", "(Ljava/lang/Thread;)V", ThreadSetCurrent, Native | Intrinsic},
	{"setNativeName", "(Ljava/lang/String;)V", ThreadSetNativeName, Native},
	{"setPriority0", "(I)V", ThreadSetPriority, Native},
	{"setScopedValueCache", "([Ljava/lang/Object;)V", ThreadSetScopedValueCache, Native | Intrinsic},
	{"sleepNanos0", "(J)V", ThreadSleepNanos, Native},
	{"start0", "()V", ThreadStart, Native},
	{"yield0", "()V", ThreadYield, Native},
	// java/lang/ThreadGroup
	{"<init>", "()V", NewSystemThreadGroup, Called},
	{"<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", NewThreadGroup, Called},
	// java/lang/Throwable
	{"<init>", "()V", NewThrowable, Called},
	{"<init>", "(Ljava/lang/String;)V", NewThrowableWithMessage, Called},
	{"<init>", "(Ljava/lang/Throwable;)V", NewThrowableWithCause, Called},
	{"fillInStackTrace", "(I)Ljava/lang/Throwable;", ThrowableFillInStackTrace, Native},
	{"getCause", "()Ljava/lang/Throwable;", ThrowableGetCause, Called},
	{"getMessage", "()Ljava/lang/String;", ThrowableGetMessage, Called},
	{"getStackTrace", "()[Ljava/lang/StackTraceElement;", ThrowableGetStackTrace, Called},
	{"printStackTrace", "()V", ThrowablePrintStackTrace, Called},
	// java/lang/VirtualThread
	{"notifyJvmtiDisableSuspend", "(Z)V", VirtualThreadNotifyDebugger, Native | Intrinsic},
	{"notifyJvmtiEnd", "()V", VirtualThreadNotifyDebugger, Native | Intrinsic},
	{"notifyJvmtiMount", "(Z)V", VirtualThreadNotifyDebugger, Native | Intrinsic},
	{"notifyJvmtiStart", "()V", VirtualThreadNotifyDebugger, Native | Intrinsic},
	{"notifyJvmtiUnmount", "(Z)V", VirtualThreadNotifyDebugger, Native | Intrinsic},
	{"postPinnedEvent", "(Ljava/lang/String;)V", VirtualThreadPostPinnedEvent, Native},
	{"registerNatives", "()V", Nothing, Native},
	{"takeVirtualThreadListToUnblock", "()Ljava/lang/VirtualThread;", VirtualThreadTakeUnblocked, Native},
	// java/lang/invoke/MethodHandle
	{"invoke", "([Ljava/lang/Object;)Ljava/lang/Object;", HandleInvoke, Known},
	{"invokeBasic", "([Ljava/lang/Object;)Ljava/lang/Object;", InvokeBasic, Known},
	{"invokeExact", "([Ljava/lang/Object;)Ljava/lang/Object;", HandleInvoke, Known},
	{"linkToInterface", "([Ljava/lang/Object;)Ljava/lang/Object;", LinkToInterface, Known},
	{"linkToNative", "([Ljava/lang/Object;)Ljava/lang/Object;", LinkToNative, Known},
	{"linkToSpecial", "([Ljava/lang/Object;)Ljava/lang/Object;", LinkToSpecial, Known},
	{"linkToStatic", "([Ljava/lang/Object;)Ljava/lang/Object;", LinkToStatic, Known},
	{"linkToVirtual", "([Ljava/lang/Object;)Ljava/lang/Object;", LinkToVirtual, Known},
	// java/lang/invoke/MethodHandleImpl
	{"isCompileConstant", "(Ljava/lang/Object;)Z", HandlesIsCompileConstant, Intrinsic},
	{"profileBoolean", "(Z[I)Z", HandlesProfileBoolean, Intrinsic},
	// java/lang/invoke/MethodHandleNatives
	{"expand", "(Ljava/lang/invoke/MemberName;)V", HandlesExpand, Native},
	{"findMethodHandleType", "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;", HandlesFindMethodHandleType, Called},
	{"getMemberVMInfo", "(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;", HandlesGetMemberVMInfo, Native},
	{"getNamedCon", "(I[Ljava/lang/Object;)I", HandlesGetNamedCon, Native},
	{"init", "(Ljava/lang/invoke/MemberName;Ljava/lang/Object;)V", HandlesInit, Native},
	{"linkCallSite", "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;", HandlesLinkCallSite, Called},
	{"linkDynamicConstant", "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", HandlesLinkDynamicConstant, Called},
	{"linkMethod", "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;", HandlesLinkMethod, Called},
	{"linkMethodHandleConstant", "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;", HandlesLinkMethodHandleConstant, Called},
	{"objectFieldOffset", "(Ljava/lang/invoke/MemberName;)J", HandlesObjectFieldOffset, Native},
	{"registerNatives", "()V", Nothing, Native},
	{"resolve", "(Ljava/lang/invoke/MemberName;Ljava/lang/Class;IZ)Ljava/lang/invoke/MemberName;", HandlesResolve, Native},
	{"setCallSiteTargetNormal", "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V", HandlesSetCallSiteTarget, Native},
	{"setCallSiteTargetVolatile", "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V", HandlesSetCallSiteTarget, Native},
	{"staticFieldBase", "(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;", HandlesStaticFieldBase, Native},
	{"staticFieldOffset", "(Ljava/lang/invoke/MemberName;)J", HandlesStaticFieldOffset, Native},
	// java/lang/invoke/VarHandle
	{"compareAndExchange", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"compareAndExchangeAcquire", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"compareAndExchangeRelease", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"compareAndSet", "([Ljava/lang/Object;)Z", VarHandleAccess, Known},
	{"get", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAcquire", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAndAdd", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAndAddAcquire", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAndAddRelease", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAndBitwiseAnd", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAndBitwiseAndAcquire", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAndBitwiseAndRelease", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAndBitwiseOr", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAndBitwiseOrAcquire", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAndBitwiseOrRelease", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAndBitwiseXor", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAndBitwiseXorAcquire", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAndBitwiseXorRelease", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAndSet", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAndSetAcquire", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getAndSetRelease", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getOpaque", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"getVolatile", "([Ljava/lang/Object;)Ljava/lang/Object;", VarHandleAccess, Known},
	{"set", "([Ljava/lang/Object;)V", VarHandleAccess, Known},
	{"setOpaque", "([Ljava/lang/Object;)V", VarHandleAccess, Known},
	{"setRelease", "([Ljava/lang/Object;)V", VarHandleAccess, Known},
	{"setVolatile", "([Ljava/lang/Object;)V", VarHandleAccess, Known},
	{"weakCompareAndSet", "([Ljava/lang/Object;)Z", VarHandleAccess, Known},
	{"weakCompareAndSetAcquire", "([Ljava/lang/Object;)Z", VarHandleAccess, Known},
	{"weakCompareAndSetPlain", "([Ljava/lang/Object;)Z", VarHandleAccess, Known},
	{"weakCompareAndSetRelease", "([Ljava/lang/Object;)Z", VarHandleAccess, Known},
	// java/lang/management/MemoryUsage
	{"<init>", "(JJJJ)V", NewMemoryUsage, Called},
	// java/lang/management/ThreadInfo
	{"<init>", "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V", NewThreadInfo, Called},
	// java/lang/ref/Finalizer
	{"isFinalizationEnabled", "()Z", FinalizerIsEnabled, Native},
	{"register", "(Ljava/lang/Object;)V", FinalizerRegister, Called},
	{"reportComplete", "(Ljava/lang/Object;)V", FinalizerReportComplete, Native},
	// java/lang/ref/PhantomReference
	{"clear0", "()V", ReferenceClear, Native},
	{"refersTo0", "(Ljava/lang/Object;)Z", ReferenceRefersTo, Native | Intrinsic},
	// java/lang/ref/Reference
	{"clear0", "()V", ReferenceClear, Native},
	{"get", "()Ljava/lang/Object;", ReferenceGet, Intrinsic},
	{"getAndClearReferencePendingList", "()Ljava/lang/ref/Reference;", ReferenceTakePending, Native},
	{"hasReferencePendingList", "()Z", ReferenceHasPending, Native},
	{"reachabilityFence", "(Ljava/lang/Object;)V", ReachabilityFence, Intrinsic},
	{"refersTo0", "(Ljava/lang/Object;)Z", ReferenceRefersTo, Native | Intrinsic},
	{"waitForReferencePendingList", "()V", ReferenceWaitForPending, Native},
	// java/lang/ref/WeakReference
	{"<init>", "(Ljava/lang/Object;)V", NewWeakReference, Called},
	// java/lang/reflect/Array
	{"get", "(Ljava/lang/Object;I)Ljava/lang/Object;", ReflectArrayGet, Native},
	{"getBoolean", "(Ljava/lang/Object;I)Z", ReflectArrayGetPrimitive, Native},
	{"getByte", "(Ljava/lang/Object;I)B", ReflectArrayGetPrimitive, Native},
	{"getChar", "(Ljava/lang/Object;I)C", ReflectArrayGetPrimitive, Native},
	{"getDouble", "(Ljava/lang/Object;I)D", ReflectArrayGetPrimitive, Native},
	{"getFloat", "(Ljava/lang/Object;I)F", ReflectArrayGetPrimitive, Native},
	{"getInt", "(Ljava/lang/Object;I)I", ReflectArrayGetPrimitive, Native},
	{"getLength", "(Ljava/lang/Object;)I", ReflectArrayGetLength, Native | Intrinsic},
	{"getLong", "(Ljava/lang/Object;I)J", ReflectArrayGetPrimitive, Native},
	{"getShort", "(Ljava/lang/Object;I)S", ReflectArrayGetPrimitive, Native},
	{"multiNewArray", "(Ljava/lang/Class;[I)Ljava/lang/Object;", ReflectArrayMultiNew, Native},
	{"newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", ReflectArrayNew, Native | Intrinsic | Stub},
	{"set", "(Ljava/lang/Object;ILjava/lang/Object;)V", ReflectArraySet, Native},
	{"setBoolean", "(Ljava/lang/Object;IZ)V", ReflectArraySetPrimitive, Native},
	{"setByte", "(Ljava/lang/Object;IB)V", ReflectArraySetPrimitive, Native},
	{"setChar", "(Ljava/lang/Object;IC)V", ReflectArraySetPrimitive, Native},
	{"setDouble", "(Ljava/lang/Object;ID)V", ReflectArraySetPrimitive, Native},
	{"setFloat", "(Ljava/lang/Object;IF)V", ReflectArraySetPrimitive, Native},
	{"setInt", "(Ljava/lang/Object;II)V", ReflectArraySetPrimitive, Native},
	{"setLong", "(Ljava/lang/Object;IJ)V", ReflectArraySetPrimitive, Native},
	{"setShort", "(Ljava/lang/Object;IS)V", ReflectArraySetPrimitive, Native},
	// java/lang/reflect/Executable
	{"getParameters0", "()[Ljava/lang/reflect/Parameter;", ExecutableGetParameters, Native},
	{"getTypeAnnotationBytes0", "()[B", ExecutableGetTypeAnnotationBytes, Native},
	// java/lang/reflect/Field
	{"getTypeAnnotationBytes0", "()[B", ReflectFieldGetTypeAnnotationBytes, Native},
	// java/lang/reflect/InvocationTargetException
	{"<init>", "(Ljava/lang/Throwable;)V", NewInvocationTargetException, Called},
	// java/lang/reflect/Method
	{"invoke", "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;", ReflectMethodInvoke, Known},
	{"invoke", "(Ljava/lang/Object;[Ljava/lang/Object;Ljava/lang/Class;)Ljava/lang/Object;", ReflectMethodInvoke, Known},
	// java/math/BigInteger
	{"<init>", "([II)V", NewBigInteger, Called},
	{"implMultiplyToLen", "([II[II[I)[I", BigMultiply, Replaced | Stub | Native},
	{"implSquareToLen", "([II[II)[I", BigSquare, Replaced | Native},
	{"oddModPow", "(Ljava/math/BigInteger;Ljava/math/BigInteger;)Ljava/math/BigInteger;", BigModPow, Replaced | Native},
	// java/math/MutableBigInteger
	{"divideOneWord", "(ILjava/math/MutableBigInteger;)I", BigDivideByInt, Replaced | Native},
	// java/net/Inet4Address
	{"init", "()V", Nothing, Native},
	// java/net/Inet4AddressImpl
	{"getHostByAddr", "([B)Ljava/lang/String;", ResolverGetHostByAddr, Native},
	{"getLocalHostName", "()Ljava/lang/String;", ResolverGetLocalHostName, Native},
	{"isReachable0", "([BI[BI)Z", ResolverIsReachable4, Native},
	{"lookupAllHostAddr", "(Ljava/lang/String;)[Ljava/net/InetAddress;", ResolverLookUp4, Native},
	// java/net/Inet6Address
	{"init", "()V", Nothing, Native},
	// java/net/Inet6AddressImpl
	{"getHostByAddr", "([B)Ljava/lang/String;", ResolverGetHostByAddr, Native},
	{"getLocalHostName", "()Ljava/lang/String;", ResolverGetLocalHostName, Native},
	{"isReachable0", "([BII[BII)Z", ResolverIsReachable6, Native},
	{"lookupAllHostAddr", "(Ljava/lang/String;I)[Ljava/net/InetAddress;", ResolverLookUp6, Native},
	// java/net/InetAddress
	{"init", "()V", Nothing, Native},
	{"isIPv4Available", "()Z", AddressIsIPv4Available, Native},
	{"isIPv6Supported", "()Z", AddressIsIPv6Supported, Native},
	// java/net/InetSocketAddress
	{"<init>", "(Ljava/net/InetAddress;I)V", NewInetSocketAddress, Called},
	// java/net/NetworkInterface
	{"boundInetAddress0", "(Ljava/net/InetAddress;)Z", InterfaceBoundInetAddress, Native},
	{"getAll", "()[Ljava/net/NetworkInterface;", InterfaceGetAll, Native},
	{"getByIndex0", "(I)Ljava/net/NetworkInterface;", InterfaceGetByIndex, Native},
	{"getByInetAddress0", "(Ljava/net/InetAddress;)Ljava/net/NetworkInterface;", InterfaceGetByInetAddress, Native},
	{"getByName0", "(Ljava/lang/String;)Ljava/net/NetworkInterface;", InterfaceGetByName, Native},
	{"getMTU0", "(Ljava/lang/String;I)I", InterfaceGetMTU, Native},
	{"getMacAddr0", "([BLjava/lang/String;I)[B", InterfaceGetMacAddr, Native},
	{"init", "()V", Nothing, Native},
	{"isLoopback0", "(Ljava/lang/String;I)Z", InterfaceIsLoopback, Native},
	{"isP2P0", "(Ljava/lang/String;I)Z", InterfaceIsP2P, Native},
	{"isUp0", "(Ljava/lang/String;I)Z", InterfaceIsUp, Native},
	{"supportsMulticast0", "(Ljava/lang/String;I)Z", InterfaceSupportsMulticast, Native},
	// java/nio/DirectByteBuffer
	{"<init>", "(JJ)V", NewDirectByteBuffer, Called},
	// java/nio/MappedMemoryUtils
	{"force0", "(Ljava/io/FileDescriptor;JJ)V", MappedForce, Native},
	{"isLoaded0", "(JJJ)Z", MappedIsLoaded, Native},
	{"load0", "(JJ)V", MappedLoad, Native},
	{"registerNatives", "()V", Nothing, Native},
	{"unload0", "(JJ)V", MappedUnload, Native},
	// java/nio/charset/Charset
	{"forName", "(Ljava/lang/String;Ljava/nio/charset/Charset;)Ljava/nio/charset/Charset;", CharsetForName, Called},
	// java/time/Duration
	{"ofNanos", "(J)Ljava/time/Duration;", DurationOfNanos, Called},
	// java/time/Instant
	{"from", "(Ljava/time/temporal/TemporalAccessor;)Ljava/time/Instant;", InstantFrom, Called},
	{"ofEpochSecond", "(JJ)Ljava/time/Instant;", InstantOf, Called},
	// java/time/OffsetDateTime
	{"ofInstant", "(Ljava/time/Instant;Ljava/time/ZoneId;)Ljava/time/OffsetDateTime;", OffsetDateTimeOf, Called},
	// java/time/ZoneOffset
	{"from", "(Ljava/time/temporal/TemporalAccessor;)Ljava/time/ZoneOffset;", ZoneOffsetFrom, Called},
	{"ofTotalSeconds", "(I)Ljava/time/ZoneOffset;", ZoneOffsetOf, Called},
	// java/time/ZonedDateTime
	{"ofInstant", "(Ljava/time/Instant;Ljava/time/ZoneId;)Ljava/time/ZonedDateTime;", ZonedDateTimeOf, Called},
	// java/util/ArrayList
	{"<init>", "()V", NewArrayList, Called},
	// java/util/Arrays
	{"copyOf", "([Ljava/lang/Object;ILjava/lang/Class;)[Ljava/lang/Object;", ArraysCopyOf, Intrinsic},
	{"copyOfRange", "([Ljava/lang/Object;IILjava/lang/Class;)[Ljava/lang/Object;", ArraysCopyOfRange, Intrinsic},
	{"equals", "([B[B)Z", ArraysEquals, Stub},
	{"fill", "([Ljava/lang/Object;Ljava/lang/Object;)V", ArraysFill, Stub},
	// java/util/Base64$Decoder
	{"decodeBlock", "([BII[BIZZ)I", Base64DecodeBlock, Stub},
	// java/util/Base64$Encoder
	{"encodeBlock", "([BII[BIZ)V", Base64EncodeBlock, Stub},
	// java/util/Collection
	{"toArray", "()[Ljava/lang/Object;", CollectionToArray, Called},
	// java/util/Date
	{"from", "(Ljava/time/Instant;)Ljava/util/Date;", DateFrom, Called},
	{"toInstant", "()Ljava/time/Instant;", DateToInstant, Called},
	// java/util/DualPivotQuicksort
	{"partition", "(Ljava/lang/Class;Ljava/lang/Object;JIIIILjava/util/DualPivotQuicksort$PartitionOperation;)[I", QuicksortPartition, Replaced | Native},
	{"sort", "(Ljava/lang/Class;Ljava/lang/Object;JIILjava/util/DualPivotQuicksort$SortOperation;)V", QuicksortSmall, Replaced | Native},
	{"sort", "(Ljava/util/DualPivotQuicksort$Sorter;[IIII)V", QuicksortInts, Replaced | Native},
	{"tryMergeRuns", "(Ljava/util/DualPivotQuicksort$Sorter;[III)Z", QuicksortTryMergeRuns, Called},
	// java/util/DualPivotQuicksort$Sorter
	{"forkSorter", "(III)V", SorterForkSorter, Called},
	// java/util/Enumeration
	{"asIterator", "()Ljava/util/Iterator;", EnumerationAsIterator, Called},
	// java/util/Iterator
	{"hasNext", "()Z", IteratorHasNext, Called},
	{"next", "()Ljava/lang/Object;", IteratorNext, Called},
	// java/util/LinkedHashMap
	{"<init>", "()V", NewLinkedHashMap, Called},
	// java/util/LinkedHashSet
	{"<init>", "(Ljava/util/Collection;)V", NewLinkedHashSet, Called},
	// java/util/List
	{"set", "(ILjava/lang/Object;)Ljava/lang/Object;", ListSet, Called},
	// java/util/Locale
	{"initDefault", "()Ljava/util/Locale;", LocaleInitDefault, Called},
	// java/util/Map
	{"clear", "()V", MapClear, Called},
	{"entrySet", "()Ljava/util/Set;", MapEntrySet, Called},
	{"put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", MapPut, Called},
	{"remove", "(Ljava/lang/Object;)Ljava/lang/Object;", MapRemove, Called},
	// java/util/Map$Entry
	{"getKey", "()Ljava/lang/Object;", MapEntryKey, Called},
	{"getValue", "()Ljava/lang/Object;", MapEntryValue, Called},
	// java/util/Properties
	{"clone", "()Ljava/lang/Object;", PropertiesClone, Called},
	{"remove", "(Ljava/lang/Object;)Ljava/lang/Object;", PropertiesRemove, Called},
	// java/util/TimeZone
	{"getSystemGMTOffsetID", "()Ljava/lang/String;", TimeZoneGetSystemGMTOffsetID, Native},
	{"getSystemTimeZoneID", "(Ljava/lang/String;)Ljava/lang/String;", TimeZoneGetSystemTimeZoneID, Native},
	// java/util/jar/Attributes
	{"getValue", "(Ljava/lang/String;)Ljava/lang/String;", AttributesGetValue, Called},
	// java/util/jar/JarFile
	{"<init>", "(Ljava/lang/String;)V", NewJarFile, Called},
	{"getManifest", "()Ljava/util/jar/Manifest;", JarFileGetManifest, Called},
	// java/util/prefs/FileSystemPreferences
	{"chmod", "(Ljava/lang/String;I)I", PreferencesChmod, Native},
	{"lockFile0", "(Ljava/lang/String;IZ)[I", PreferencesLockFile, Native},
	{"unlockFile0", "(I)I", PreferencesUnlockFile, Native},
	// java/util/stream/BaseStream
	{"iterator", "()Ljava/util/Iterator;", BaseStreamIterator, Called},
	// java/util/zip/Adler32
	{"update", "(II)I", Adler32UpdateByte, Native | Stub},
	{"updateByteBuffer", "(IJII)I", Adler32UpdateBuffer, Native},
	{"updateBytes", "(I[BII)I", Adler32UpdateBytes, Native | Stub},
	// java/util/zip/CRC32
	{"update", "(II)I", CRC32UpdateByte, Native | Stub},
	{"updateByteBuffer0", "(IJII)I", CRC32UpdateBuffer, Native},
	{"updateBytes0", "(I[BII)I", CRC32UpdateBytes, Native},
	// java/util/zip/CRC32C
	{"updateBytes", "(I[BII)I", CRC32CUpdateBytes, Replaced | Native},
	{"updateDirectByteBuffer", "(IJII)I", CRC32CUpdateBuffer, Replaced | Native},
	// java/util/zip/Deflater
	{"deflateBufferBuffer", "(JJIJIII)J", DeflateBufferToBuffer, Native},
	{"deflateBufferBytes", "(JJI[BIIII)J", DeflateBufferToBytes, Native},
	{"deflateBytesBuffer", "(J[BIIJIII)J", DeflateBytesToBuffer, Native},
	{"deflateBytesBytes", "(J[BII[BIIII)J", DeflateBytesToBytes, Native},
	{"end", "(J)V", DeflaterEnd, Native},
	{"getAdler", "(J)I", DeflaterGetAdler, Native},
	{"init", "(IIZ)J", DeflaterInit, Native},
	{"reset", "(J)V", DeflaterReset, Native},
	{"setDictionary", "(J[BII)V", DeflaterSetDictionary, Native},
	{"setDictionaryBuffer", "(JJI)V", DeflaterSetDictionaryBuffer, Native},
	// java/util/zip/Inflater
	{"end", "(J)V", InflaterEnd, Native},
	{"getAdler", "(J)I", InflaterGetAdler, Native},
	{"inflateBufferBuffer", "(JJIJI)J", InflateBufferToBuffer, Native},
	{"inflateBufferBytes", "(JJI[BII)J", InflateBufferToBytes, Native},
	{"inflateBytesBuffer", "(J[BIIJI)J", InflateBytesToBuffer, Native},
	{"inflateBytesBytes", "(J[BII[BII)J", InflateBytesToBytes, Native},
	{"init", "(Z)J", InflaterInit, Native},
	{"initIDs", "()V", Nothing, Native},
	{"reset", "(J)V", InflaterReset, Native},
	{"setDictionary", "(J[BII)V", InflaterSetDictionary, Native},
	{"setDictionaryBuffer", "(JJI)V", InflaterSetDictionaryBuffer, Native},
	// java/util/zip/ZipFile
	{"close", "()V", ZipFileClose, Called},
	// jdk/internal/foreign/abi/NativeEntryPoint
	{"freeDowncallStub0", "(J)Z", FreeDowncallStub, Native},
	{"makeDowncallStub", "(Ljava/lang/invoke/MethodType;Ljdk/internal/foreign/abi/ABIDescriptor;[Ljdk/internal/foreign/abi/VMStorage;[Ljdk/internal/foreign/abi/VMStorage;ZIZ)J", MakeDowncallStub, Native},
	{"registerNatives", "()V", Nothing, Native},
	// jdk/internal/foreign/abi/UpcallLinker
	{"makeUpcallStub", "(Ljava/lang/invoke/MethodHandle;Ljdk/internal/foreign/abi/ABIDescriptor;Ljdk/internal/foreign/abi/UpcallLinker$CallRegs;ZJ)J", MakeUpcallStub, Native},
	{"registerNatives", "()V", Nothing, Native},
	// jdk/internal/foreign/abi/UpcallStubs
	{"freeUpcallStub0", "(J)Z", FreeUpcallStub, Native},
	{"registerNatives", "()V", Nothing, Native},
	// jdk/internal/io/JdkConsoleImpl
	{"echo", "(Z)Z", ConsoleEcho, Native},
	// jdk/internal/jimage/NativeImageBuffer
	{"getNativeMap", "(Ljava/lang/String;)Ljava/nio/ByteBuffer;", NativeImageBufferGetNativeMap, Native},
	// jdk/internal/loader/BootLoader
	{"getSystemPackageLocation", "(Ljava/lang/String;)Ljava/lang/String;", BootLoaderGetSystemPackageLocation, Native},
	{"getSystemPackageNames", "()[Ljava/lang/String;", BootLoaderGetSystemPackageNames, Native},
	{"setBootLoaderUnnamedModule0", "(Ljava/lang/Module;)V", BootLoaderSetUnnamedModule, Native},
	// jdk/internal/loader/ClassLoaderHelper
	{"parsePath", "(Ljava/lang/String;)[Ljava/lang/String;", ClassLoaderHelperParsePath, Called},
	// jdk/internal/loader/ClassLoaders$AppClassLoader
	{"<init>", "(Ljdk/internal/loader/BuiltinClassLoader;Ljdk/internal/loader/URLClassPath;)V", NewAppClassLoader, Called},
	{"appendToClassPathForInstrumentation", "(Ljava/lang/String;)V", AppendToClassPath, Called},
	// jdk/internal/loader/NativeLibraries
	{"findBuiltinLib", "(Ljava/lang/String;)Ljava/lang/String;", NativeLibrariesFindBuiltinLib, Native},
	{"getFromClass", "()Ljava/lang/Class;", NativeLibrariesGetFromClass, Called},
	{"load", "(Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;Ljava/lang/String;ZZ)Z", NativeLibrariesLoad, Native},
	{"unload", "(Ljava/lang/String;ZJ)V", NativeLibrariesUnload, Native},
	// jdk/internal/loader/NativeLibrary
	{"findEntry0", "(JLjava/lang/String;)J", NativeLibraryFindEntry, Native},
	// jdk/internal/loader/RawNativeLibraries
	{"load0", "(Ljdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl;Ljava/lang/String;)Z", RawNativeLibrariesLoad, Native},
	{"unload0", "(Ljava/lang/String;J)V", RawNativeLibrariesUnload, Native},
	// jdk/internal/loader/URLClassPath
	{"<init>", "(Ljava/lang/String;Z)V", NewURLClassPath, Called},
	{"closeLoaders", "()Ljava/util/List;", URLClassPathCloseLoaders, Called},
	// jdk/internal/misc/CDS
	{"getCDSConfigStatus", "()I", AskClassArchive, Native},
	{"getRandomSeedForDumping", "()J", AskClassArchive, Native},
	{"initializeFromArchive", "(Ljava/lang/Class;)V", AskClassArchive, Native},
	{"needsClassInitBarrier0", "(Ljava/lang/Class;)Z", AskClassArchive, Native},
	// jdk/internal/misc/PreviewFeatures
	{"isPreviewEnabled", "()Z", PreviewFeaturesIsPreviewEnabled, Native},
	// jdk/internal/misc/ScopedMemoryAccess
	{"closeScope0", "(Ljdk/internal/foreign/MemorySessionImpl;Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;)V", ScopedMemoryAccessCloseScope, Native},
	{"registerNatives", "()V", Nothing, Native},
	// jdk/internal/misc/Signal
	{"dispatch", "(I)V", SignalDispatch, Called},
	{"findSignal0", "(Ljava/lang/String;)I", SignalFind, Native},
	{"handle0", "(IJ)J", SignalHandle, Native},
	{"raise0", "(I)V", SignalRaise, Native},
	// jdk/internal/misc/TerminatingThreadLocal
	{"threadTerminated", "()V", TerminatingThreadLocalThreadTerminated, Called},
	// jdk/internal/misc/Unsafe
	{"allocateInstance", "(Ljava/lang/Class;)Ljava/lang/Object;", UnsafeAllocateInstance, Native | Intrinsic | Stub},
	{"allocateMemory0", "(J)J", UnsafeAllocateMemory, Native},
	{"allocateUninitializedArray0", "(Ljava/lang/Class;I)Ljava/lang/Object;", UnsafeAllocateUninitializedArray, Intrinsic},
	{"arrayBaseOffset0", "(Ljava/lang/Class;)I", UnsafeArrayBaseOffset, Native},
	{"arrayIndexScale0", "(Ljava/lang/Class;)I", UnsafeArrayIndexScale, Native},
	{"compareAndExchangeInt", "(Ljava/lang/Object;JII)I", UnsafeCompareAndExchange, Native | Intrinsic},
	{"compareAndExchangeIntAcquire", "(Ljava/lang/Object;JII)I", UnsafeCompareAndExchange, Intrinsic},
	{"compareAndExchangeIntRelease", "(Ljava/lang/Object;JII)I", UnsafeCompareAndExchange, Intrinsic},
	{"compareAndExchangeLong", "(Ljava/lang/Object;JJJ)J", UnsafeCompareAndExchange, Native | Intrinsic},
	{"compareAndExchangeLongAcquire", "(Ljava/lang/Object;JJJ)J", UnsafeCompareAndExchange, Intrinsic},
	{"compareAndExchangeLongRelease", "(Ljava/lang/Object;JJJ)J", UnsafeCompareAndExchange, Intrinsic},
	{"compareAndExchangeReference", "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", UnsafeCompareAndExchange, Native | Intrinsic},
	{"compareAndExchangeReferenceAcquire", "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", UnsafeCompareAndExchange, Intrinsic},
	{"compareAndExchangeReferenceRelease", "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;", UnsafeCompareAndExchange, Intrinsic},
	{"compareAndSetInt", "(Ljava/lang/Object;JII)Z", UnsafeCompareAndSet, Native | Intrinsic},
	{"compareAndSetLong", "(Ljava/lang/Object;JJJ)Z", UnsafeCompareAndSet, Native | Intrinsic},
	{"compareAndSetReference", "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Z", UnsafeCompareAndSet, Native | Intrinsic},
	{"copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V", UnsafeCopyMemory, Native | Stub},
	{"copySwapMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJJ)V", UnsafeCopySwapMemory, Native},
	{"defineClass0", "(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;", UnsafeDefineClass, Native},
	{"ensureClassInitialized0", "(Ljava/lang/Class;)V", UnsafeEnsureClassInitialized, Native},
	{"freeMemory0", "(J)V", UnsafeFreeMemory, Native},
	{"fullFence", "()V", UnsafeFullFence, Native | Intrinsic},
	{"getAndAddInt", "(Ljava/lang/Object;JI)I", UnsafeGetAndAdd, Intrinsic},
	{"getAndAddLong", "(Ljava/lang/Object;JJ)J", UnsafeGetAndAdd, Intrinsic},
	{"getAndSetInt", "(Ljava/lang/Object;JI)I", UnsafeGetAndSet, Intrinsic},
	{"getAndSetLong", "(Ljava/lang/Object;JJ)J", UnsafeGetAndSet, Intrinsic},
	{"getAndSetReference", "(Ljava/lang/Object;JLjava/lang/Object;)Ljava/lang/Object;", UnsafeGetAndSet, Intrinsic},
	{"getBoolean", "(Ljava/lang/Object;J)Z", UnsafeGet, Native | Intrinsic},
	{"getBooleanAcquire", "(Ljava/lang/Object;J)Z", UnsafeGetAcquire, Intrinsic},
	{"getBooleanOpaque", "(Ljava/lang/Object;J)Z", UnsafeGetOpaque, Intrinsic},
	{"getBooleanVolatile", "(Ljava/lang/Object;J)Z", UnsafeGetVolatile, Native | Intrinsic},
	{"getByte", "(Ljava/lang/Object;J)B", UnsafeGet, Native | Intrinsic},
	{"getByteAcquire", "(Ljava/lang/Object;J)B", UnsafeGetAcquire, Intrinsic},
	{"getByteOpaque", "(Ljava/lang/Object;J)B", UnsafeGetOpaque, Intrinsic},
	{"getByteVolatile", "(Ljava/lang/Object;J)B", UnsafeGetVolatile, Native | Intrinsic},
	{"getChar", "(Ljava/lang/Object;J)C", UnsafeGet, Native | Intrinsic},
	{"getCharAcquire", "(Ljava/lang/Object;J)C", UnsafeGetAcquire, Intrinsic},
	{"getCharOpaque", "(Ljava/lang/Object;J)C", UnsafeGetOpaque, Intrinsic},
	{"getCharUnaligned", "(Ljava/lang/Object;J)C", UnsafeGet, Intrinsic},
	{"getCharVolatile", "(Ljava/lang/Object;J)C", UnsafeGetVolatile, Native | Intrinsic},
	{"getDouble", "(Ljava/lang/Object;J)D", UnsafeGet, Native | Intrinsic},
	{"getDoubleAcquire", "(Ljava/lang/Object;J)D", UnsafeGetAcquire, Intrinsic},
	{"getDoubleOpaque", "(Ljava/lang/Object;J)D", UnsafeGetOpaque, Intrinsic},
	{"getDoubleVolatile", "(Ljava/lang/Object;J)D", UnsafeGetVolatile, Native | Intrinsic},
	{"getFloat", "(Ljava/lang/Object;J)F", UnsafeGet, Native | Intrinsic},
	{"getFloatAcquire", "(Ljava/lang/Object;J)F", UnsafeGetAcquire, Intrinsic},
	{"getFloatOpaque", "(Ljava/lang/Object;J)F", UnsafeGetOpaque, Intrinsic},
	{"getFloatVolatile", "(Ljava/lang/Object;J)F", UnsafeGetVolatile, Native | Intrinsic},
	{"getInt", "(Ljava/lang/Object;J)I", UnsafeGet, Native | Intrinsic},
	{"getIntAcquire", "(Ljava/lang/Object;J)I", UnsafeGetAcquire, Intrinsic},
	{"getIntOpaque", "(Ljava/lang/Object;J)I", UnsafeGetOpaque, Intrinsic},
	{"getIntUnaligned", "(Ljava/lang/Object;J)I", UnsafeGet, Intrinsic},
	{"getIntVolatile", "(Ljava/lang/Object;J)I", UnsafeGetVolatile, Native | Intrinsic},
	{"getLoadAverage0", "([DI)I", UnsafeGetLoadAverage, Native},
	{"getLong", "(Ljava/lang/Object;J)J", UnsafeGet, Native | Intrinsic},
	{"getLongAcquire", "(Ljava/lang/Object;J)J", UnsafeGetAcquire, Intrinsic},
	{"getLongOpaque", "(Ljava/lang/Object;J)J", UnsafeGetOpaque, Intrinsic},
	{"getLongUnaligned", "(Ljava/lang/Object;J)J", UnsafeGet, Intrinsic},
	{"getLongVolatile", "(Ljava/lang/Object;J)J", UnsafeGetVolatile, Native | Intrinsic},
	{"getReference", "(Ljava/lang/Object;J)Ljava/lang/Object;", UnsafeGet, Native | Intrinsic},
	{"getReferenceAcquire", "(Ljava/lang/Object;J)Ljava/lang/Object;", UnsafeGetAcquire, Intrinsic},
	{"getReferenceOpaque", "(Ljava/lang/Object;J)Ljava/lang/Object;", UnsafeGetOpaque, Intrinsic},
	{"getReferenceVolatile", "(Ljava/lang/Object;J)Ljava/lang/Object;", UnsafeGetVolatile, Native | Intrinsic},
	{"getShort", "(Ljava/lang/Object;J)S", UnsafeGet, Native | Intrinsic},
	{"getShortAcquire", "(Ljava/lang/Object;J)S", UnsafeGetAcquire, Intrinsic},
	{"getShortOpaque", "(Ljava/lang/Object;J)S", UnsafeGetOpaque, Intrinsic},
	{"getShortUnaligned", "(Ljava/lang/Object;J)S", UnsafeGet, Intrinsic},
	{"getShortVolatile", "(Ljava/lang/Object;J)S", UnsafeGetVolatile, Native | Intrinsic},
	{"loadFence", "()V", UnsafeLoadFence, Intrinsic},
	{"objectFieldOffset0", "(Ljava/lang/reflect/Field;)J", UnsafeObjectFieldOffset, Native},
	{"objectFieldOffset1", "(Ljava/lang/Class;Ljava/lang/String;)J", UnsafeNamedFieldOffset, Native},
	{"park", "(ZJ)V", UnsafePark, Native},
	{"putBoolean", "(Ljava/lang/Object;JZ)V", UnsafePut, Native | Intrinsic},
	{"putBooleanOpaque", "(Ljava/lang/Object;JZ)V", UnsafePutOpaque, Intrinsic},
	{"putBooleanRelease", "(Ljava/lang/Object;JZ)V", UnsafePutRelease, Intrinsic},
	{"putBooleanVolatile", "(Ljava/lang/Object;JZ)V", UnsafePutVolatile, Native | Intrinsic},
	{"putByte", "(Ljava/lang/Object;JB)V", UnsafePut, Native | Intrinsic},
	{"putByteOpaque", "(Ljava/lang/Object;JB)V", UnsafePutOpaque, Intrinsic},
	{"putByteRelease", "(Ljava/lang/Object;JB)V", UnsafePutRelease, Intrinsic},
	{"putByteVolatile", "(Ljava/lang/Object;JB)V", UnsafePutVolatile, Native | Intrinsic},
	{"putChar", "(Ljava/lang/Object;JC)V", UnsafePut, Native | Intrinsic},
	{"putCharOpaque", "(Ljava/lang/Object;JC)V", UnsafePutOpaque, Intrinsic},
	{"putCharRelease", "(Ljava/lang/Object;JC)V", UnsafePutRelease, Intrinsic},
	{"putCharUnaligned", "(Ljava/lang/Object;JC)V", UnsafePut, Intrinsic},
	{"putCharVolatile", "(Ljava/lang/Object;JC)V", UnsafePutVolatile, Native | Intrinsic},
	{"putDouble", "(Ljava/lang/Object;JD)V", UnsafePut, Native | Intrinsic},
	{"putDoubleOpaque", "(Ljava/lang/Object;JD)V", UnsafePutOpaque, Intrinsic},
	{"putDoubleRelease", "(Ljava/lang/Object;JD)V", UnsafePutRelease, Intrinsic},
	{"putDoubleVolatile", "(Ljava/lang/Object;JD)V", UnsafePutVolatile, Native | Intrinsic},
	{"putFloat", "(Ljava/lang/Object;JF)V", UnsafePut, Native | Intrinsic},
	{"putFloatOpaque", "(Ljava/lang/Object;JF)V", UnsafePutOpaque, Intrinsic},
	{"putFloatRelease", "(Ljava/lang/Object;JF)V", UnsafePutRelease, Intrinsic},
	{"putFloatVolatile", "(Ljava/lang/Object;JF)V", UnsafePutVolatile, Native | Intrinsic},
	{"putInt", "(Ljava/lang/Object;JI)V", UnsafePut, Native | Intrinsic},
	{"putIntOpaque", "(Ljava/lang/Object;JI)V", UnsafePutOpaque, Intrinsic},
	{"putIntRelease", "(Ljava/lang/Object;JI)V", UnsafePutRelease, Intrinsic},
	{"putIntUnaligned", "(Ljava/lang/Object;JI)V", UnsafePut, Intrinsic},
	{"putIntVolatile", "(Ljava/lang/Object;JI)V", UnsafePutVolatile, Native | Intrinsic},
	{"putLong", "(Ljava/lang/Object;JJ)V", UnsafePut, Native | Intrinsic},
	{"putLongOpaque", "(Ljava/lang/Object;JJ)V", UnsafePutOpaque, Intrinsic},
	{"putLongRelease", "(Ljava/lang/Object;JJ)V", UnsafePutRelease, Intrinsic},
	{"putLongUnaligned", "(Ljava/lang/Object;JJ)V", UnsafePut, Intrinsic},
	{"putLongVolatile", "(Ljava/lang/Object;JJ)V", UnsafePutVolatile, Native | Intrinsic},
	{"putReference", "(Ljava/lang/Object;JLjava/lang/Object;)V", UnsafePut, Native | Intrinsic},
	{"putReferenceOpaque", "(Ljava/lang/Object;JLjava/lang/Object;)V", UnsafePutOpaque, Intrinsic},
	{"putReferenceRelease", "(Ljava/lang/Object;JLjava/lang/Object;)V", UnsafePutRelease, Intrinsic},
	{"putReferenceVolatile", "(Ljava/lang/Object;JLjava/lang/Object;)V", UnsafePutVolatile, Native | Intrinsic},
	{"putShort", "(Ljava/lang/Object;JS)V", UnsafePut, Native | Intrinsic},
	{"putShortOpaque", "(Ljava/lang/Object;JS)V", UnsafePutOpaque, Intrinsic},
	{"putShortRelease", "(Ljava/lang/Object;JS)V", UnsafePutRelease, Intrinsic},
	{"putShortUnaligned", "(Ljava/lang/Object;JS)V", UnsafePut, Intrinsic},
	{"putShortVolatile", "(Ljava/lang/Object;JS)V", UnsafePutVolatile, Native | Intrinsic},
	{"reallocateMemory0", "(JJ)J", UnsafeReallocateMemory, Native},
	{"registerNatives", "()V", Nothing, Native},
	{"setMemory0", "(Ljava/lang/Object;JJB)V", UnsafeSetMemory, Native | Stub},
	{"shouldBeInitialized0", "(Ljava/lang/Class;)Z", UnsafeShouldBeInitialized, Native},
	{"staticFieldBase0", "(Ljava/lang/reflect/Field;)Ljava/lang/Object;", UnsafeStaticFieldBase, Native},
	{"staticFieldOffset0", "(Ljava/lang/reflect/Field;)J", UnsafeStaticFieldOffset, Native},
	{"storeFence", "()V", UnsafeStoreFence, Intrinsic},
	{"storeStoreFence", "()V", UnsafeStoreStoreFence, Intrinsic},
	{"throwException", "(Ljava/lang/Throwable;)V", UnsafeThrowException, Native},
	{"unpark", "(Ljava/lang/Object;)V", UnsafeUnpark, Native},
	{"weakCompareAndSetInt", "(Ljava/lang/Object;JII)Z", UnsafeCompareAndSet, Intrinsic},
	{"weakCompareAndSetIntAcquire", "(Ljava/lang/Object;JII)Z", UnsafeCompareAndSet, Intrinsic},
	{"weakCompareAndSetIntPlain", "(Ljava/lang/Object;JII)Z", UnsafeCompareAndSet, Intrinsic},
	{"weakCompareAndSetIntRelease", "(Ljava/lang/Object;JII)Z", UnsafeCompareAndSet, Intrinsic},
	{"weakCompareAndSetLong", "(Ljava/lang/Object;JJJ)Z", UnsafeCompareAndSet, Intrinsic},
	{"weakCompareAndSetLongAcquire", "(Ljava/lang/Object;JJJ)Z", UnsafeCompareAndSet, Intrinsic},
	{"weakCompareAndSetLongPlain", "(Ljava/lang/Object;JJJ)Z", UnsafeCompareAndSet, Intrinsic},
	{"weakCompareAndSetLongRelease", "(Ljava/lang/Object;JJJ)Z", UnsafeCompareAndSet, Intrinsic},
	{"weakCompareAndSetReference", "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Z", UnsafeCompareAndSet, Intrinsic},
	{"weakCompareAndSetReferenceAcquire", "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Z", UnsafeCompareAndSet, Intrinsic},
	{"weakCompareAndSetReferencePlain", "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Z", UnsafeCompareAndSet, Intrinsic},
	{"weakCompareAndSetReferenceRelease", "(Ljava/lang/Object;JLjava/lang/Object;Ljava/lang/Object;)Z", UnsafeCompareAndSet, Intrinsic},
	// jdk/internal/misc/VM
	{"getNanoTimeAdjustment", "(J)J", VMGetNanoTimeAdjustment, Native},
	{"getRuntimeArguments", "()[Ljava/lang/String;", VMGetRuntimeArguments, Native},
	{"getegid", "()J", VMGetegid, Native},
	{"geteuid", "()J", VMGeteuid, Native},
	{"getgid", "()J", VMGetgid, Native},
	{"getuid", "()J", VMGetuid, Native},
	{"initialize", "()V", Nothing, Native},
	{"latestUserDefinedLoader0", "()Ljava/lang/ClassLoader;", VMLatestUserDefinedLoader, Native},
	// jdk/internal/module/Modules
	{"transformedByAgent", "(Ljava/lang/Module;)V", ModulesTransformedByAgent, Called},
	// jdk/internal/perf/Perf
	{"createByteArray", "(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;", PerfCreateByteArray, Native},
	{"createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", PerfCreateLong, Native},
	{"highResCounter", "()J", PerfHighResCounter, Native},
	{"highResFrequency", "()J", PerfHighResFrequency, Native},
	{"registerNatives", "()V", Nothing, Native},
	// jdk/internal/platform/CgroupMetrics
	{"getTotalMemorySize0", "()J", SystemBeanGetTotalMemorySize, Native},
	{"getTotalSwapSize0", "()J", SystemBeanGetTotalSwapSize, Native},
	{"isContainerized0", "()Z", SystemBeanIsContainerized, Native},
	{"isUseContainerSupport", "()Z", SystemBeanIsUseContainerSupport, Native},
	// jdk/internal/reflect/ConstantPool
	{"getClassAt0", "(Ljava/lang/Object;I)Ljava/lang/Class;", PoolGetClassAt, Native},
	{"getClassAtIfLoaded0", "(Ljava/lang/Object;I)Ljava/lang/Class;", PoolGetClassAtIfLoaded, Native},
	{"getClassRefIndexAt0", "(Ljava/lang/Object;I)I", PoolGetClassRefIndexAt, Native},
	{"getDoubleAt0", "(Ljava/lang/Object;I)D", PoolGetDoubleAt, Native},
	{"getFieldAt0", "(Ljava/lang/Object;I)Ljava/lang/reflect/Field;", PoolGetFieldAt, Native},
	{"getFieldAtIfLoaded0", "(Ljava/lang/Object;I)Ljava/lang/reflect/Field;", PoolGetFieldAtIfLoaded, Native},
	{"getFloatAt0", "(Ljava/lang/Object;I)F", PoolGetFloatAt, Native},
	{"getIntAt0", "(Ljava/lang/Object;I)I", PoolGetIntAt, Native},
	{"getLongAt0", "(Ljava/lang/Object;I)J", PoolGetLongAt, Native},
	{"getMemberRefInfoAt0", "(Ljava/lang/Object;I)[Ljava/lang/String;", PoolGetMemberRefInfoAt, Native},
	{"getMethodAt0", "(Ljava/lang/Object;I)Ljava/lang/reflect/Member;", PoolGetMethodAt, Native},
	{"getMethodAtIfLoaded0", "(Ljava/lang/Object;I)Ljava/lang/reflect/Member;", PoolGetMethodAtIfLoaded, Native},
	{"getNameAndTypeRefIndexAt0", "(Ljava/lang/Object;I)I", PoolGetNameAndTypeRefIndexAt, Native},
	{"getNameAndTypeRefInfoAt0", "(Ljava/lang/Object;I)[Ljava/lang/String;", PoolGetNameAndTypeRefInfoAt, Native},
	{"getSize0", "(Ljava/lang/Object;)I", PoolGetSize, Native},
	{"getStringAt0", "(Ljava/lang/Object;I)Ljava/lang/String;", PoolGetStringAt, Native},
	{"getTagAt0", "(Ljava/lang/Object;I)B", PoolGetTagAt, Native},
	{"getUTF8At0", "(Ljava/lang/Object;I)Ljava/lang/String;", PoolGetUTF8At, Native},
	// jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor
	{"newInstance0", "(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;", ReflectNewInstance, Native},
	// jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor
	{"invoke0", "(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;", ReflectInvoke, Native},
	// jdk/internal/reflect/Reflection
	{"areNestMates", "(Ljava/lang/Class;Ljava/lang/Class;)Z", ReflectionAreNestMates, Native},
	{"getCallerClass", "()Ljava/lang/Class;", ReflectionGetCallerClass, Native | Intrinsic},
	{"getClassAccessFlags", "(Ljava/lang/Class;)I", ReflectionGetClassAccessFlags, Native},
	// jdk/internal/util/ArraysSupport
	{"vectorizedHashCode", "(Ljava/lang/Object;IIII)I", ArraysVectorizedHashCode, Stub},
	{"vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I", ArraysVectorizedMismatch, Stub},
	// jdk/internal/util/Preconditions
	{"checkIndex", "(IILjava/util/function/BiFunction;)I", CheckIndex, Intrinsic},
	{"checkIndex", "(JJLjava/util/function/BiFunction;)J", CheckIndex, Intrinsic},
	// jdk/internal/util/SystemProps
	{"isBadIoTmpdir", "()Z", SystemPropsIsBadIoTmpdir, Called},
	// jdk/internal/util/SystemProps$Raw
	{"platformProperties", "()[Ljava/lang/String;", PlatformProperties, Native},
	{"vmProperties", "()[Ljava/lang/String;", VMProperties, Native},
	// jdk/internal/vm/Continuation
	{"doYield", "()I", ContinuationDoYield, Native},
	{"enter", "(Ljdk/internal/vm/Continuation;Z)V", ContinuationEnter, Called},
	{"enterSpecial", "(Ljdk/internal/vm/Continuation;ZZ)V", ContinuationEnterSpecial, Native},
	{"isPinned0", "(Ljdk/internal/vm/ContinuationScope;)I", ContinuationIsPinned, Native},
	{"pin", "()V", ContinuationPin, Native | Intrinsic},
	{"registerNatives", "()V", Nothing, Native},
	{"unpin", "()V", ContinuationUnpin, Native | Intrinsic},
	// jdk/internal/vm/ContinuationSupport
	{"isSupported0", "()Z", ContinuationIsSupported, Native},
	// jdk/internal/vm/ForeignLinkerSupport
	{"isSupported0", "()Z", ForeignLinkerSupportIsSupported, Native},
	// jdk/internal/vm/ThreadSnapshot
	{"create", "(Ljava/lang/Thread;)Ljdk/internal/vm/ThreadSnapshot;", ThreadSnapshotCreate, Native},
	// jdk/internal/vm/vector/VectorSupport
	{"getCPUFeatures", "()Ljava/lang/String;", VectorSupportGetCPUFeatures, Native},
	{"getMaxLaneCount", "(Ljava/lang/Class;)I", VectorSupportGetMaxLaneCount, Native},
	{"registerNatives", "()I", Nothing, Native},
	// jdk/net/LinuxSocketOptions
	{"getIncomingNapiId0", "(I)I", OptionGetIncomingNapiId, Native},
	{"getIpDontFragment0", "(IZ)Z", OptionGetDontFragment, Native},
	{"getQuickAck0", "(I)Z", OptionGetQuickAck, Native},
	{"getSoPeerCred0", "(I)J", OptionPeerCredentials, Native},
	{"getTcpKeepAliveIntvl0", "(I)I", OptionGetKeepAliveIntvl, Native},
	{"getTcpKeepAliveProbes0", "(I)I", OptionGetKeepAliveProbes, Native},
	{"getTcpKeepAliveTime0", "(I)I", OptionGetKeepAliveTime, Native},
	{"incomingNapiIdSupported0", "()Z", OptionSupportsNapiID, Native},
	{"keepAliveOptionsSupported0", "()Z", OptionIsSupported, Native},
	{"quickAckSupported0", "()Z", OptionIsSupported, Native},
	{"setIpDontFragment0", "(IZZ)V", OptionSetDontFragment, Native},
	{"setQuickAck0", "(IZ)V", OptionSetQuickAck, Native},
	{"setTcpKeepAliveIntvl0", "(II)V", OptionSetKeepAliveIntvl, Native},
	{"setTcpKeepAliveProbes0", "(II)V", OptionSetKeepAliveProbes, Native},
	{"setTcpKeepAliveTime0", "(II)V", OptionSetKeepAliveTime, Native},
	// sun/awt/FontDescriptor
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/awt/PlatformFont
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/awt/X11/GtkFileDialogPeer
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/awt/X11/XToolkit
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/awt/X11/XWindow
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/awt/X11GraphicsConfig
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/awt/X11InputMethodBase
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/awt/image/ByteComponentRaster
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/awt/image/BytePackedRaster
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/awt/image/GifImageDecoder
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/awt/image/ImageRepresentation
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/awt/image/IntegerComponentRaster
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/awt/image/ShortComponentRaster
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/instrument/InstrumentationImpl
	{"<init>", "(JZZZ)V", NewInstrumentation, Called},
	{"appendToClassLoaderSearch0", "(JLjava/lang/String;Z)V", InstrumentationAppendToClassLoaderSearch, Native},
	{"getAllLoadedClasses0", "(J)[Ljava/lang/Class;", InstrumentationGetAllLoadedClasses, Native},
	{"getInitiatedClasses0", "(JLjava/lang/ClassLoader;)[Ljava/lang/Class;", InstrumentationGetInitiatedClasses, Native},
	{"getObjectSize0", "(JLjava/lang/Object;)J", InstrumentationGetObjectSize, Native},
	{"isModifiableClass0", "(JLjava/lang/Class;)Z", InstrumentationIsModifiableClass, Native},
	{"isRetransformClassesSupported0", "(J)Z", InstrumentationIsRetransformClassesSupported, Native},
	{"jarFile", "(J)Ljava/lang/String;", InstrumentationJarFile, Native},
	{"loadAgent0", "(Ljava/lang/String;)V", InstrumentationLoadAgent, Native},
	{"loadClassAndCallAgentmain", "(Ljava/lang/String;Ljava/lang/String;)V", InstrumentationAgentmain, Called},
	{"loadClassAndCallPremain", "(Ljava/lang/String;Ljava/lang/String;)V", InstrumentationPremain, Called},
	{"retransformClasses0", "(J[Ljava/lang/Class;)V", InstrumentationRetransformClasses, Native},
	{"setHasRetransformableTransformers", "(JZ)V", InstrumentationSetHasRetransformableTransformers, Native},
	{"setHasTransformers", "(JZ)V", InstrumentationSetHasTransformers, Native},
	{"transform", "(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B", InstrumentationTransform, Called},
	// sun/java2d/Disposer
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/java2d/SurfaceData
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/java2d/pipe/Region
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/java2d/pipe/ShapeSpanIterator
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/java2d/xr/XRBackendNative
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/java2d/xr/XRSurfaceData
	{"initIDs", "()V", InitDrawingIDs, Native},
	// sun/launcher/LauncherHelper
	{"checkAndLoadMain", "(ZILjava/lang/String;)Ljava/lang/Class;", LauncherHelperCheckAndLoadMain, Called},
	// sun/management/ClassLoadingImpl
	{"setVerboseClass", "(Z)V", RuntimeBeanSetVerboseClass, Native},
	// sun/management/GarbageCollectorImpl
	{"<init>", "(Ljava/lang/String;)V", NewGarbageCollectorImpl, Called},
	{"getCollectionCount", "()J", CollectorBeanGetCollectionCount, Native},
	{"getCollectionTime", "()J", CollectorBeanGetCollectionTime, Native},
	// sun/management/MemoryImpl
	{"getMemoryManagers0", "()[Ljava/lang/management/MemoryManagerMXBean;", MemoryBeanGetAllManagers, Native},
	{"getMemoryPools0", "()[Ljava/lang/management/MemoryPoolMXBean;", MemoryBeanGetAllPools, Native},
	{"getMemoryUsage0", "(Z)Ljava/lang/management/MemoryUsage;", MemoryBeanGetMemoryUsage, Native},
	{"setVerboseGC", "(Z)V", MemoryBeanSetVerboseGC, Native},
	// sun/management/MemoryManagerImpl
	{"<init>", "(Ljava/lang/String;)V", NewMemoryManagerImpl, Called},
	{"getMemoryPools0", "()[Ljava/lang/management/MemoryPoolMXBean;", MemoryBeanGetPoolsOfManager, Native},
	// sun/management/MemoryPoolImpl
	{"<init>", "(Ljava/lang/String;ZJJ)V", NewMemoryPoolImpl, Called},
	{"getCollectionUsage0", "()Ljava/lang/management/MemoryUsage;", MemoryBeanGetCollectionUsage, Native},
	{"getMemoryManagers0", "()[Ljava/lang/management/MemoryManagerMXBean;", MemoryBeanGetManagersOfPool, Native},
	{"getPeakUsage0", "()Ljava/lang/management/MemoryUsage;", MemoryBeanGetPeakUsage, Native},
	{"getUsage0", "()Ljava/lang/management/MemoryUsage;", MemoryBeanGetUsage, Native},
	{"resetPeakUsage0", "()V", MemoryBeanResetPeakUsage, Native},
	// sun/management/ThreadImpl
	{"dumpThreads0", "([JZZI)[Ljava/lang/management/ThreadInfo;", ThreadBeanDumpThreads, Native},
	{"findDeadlockedThreads0", "()[Ljava/lang/Thread;", ThreadBeanFindDeadlockedThreads, Native},
	{"findMonitorDeadlockedThreads0", "()[Ljava/lang/Thread;", ThreadBeanFindMonitorDeadlockedThreads, Native},
	{"getThreadAllocatedMemory0", "(J)J", ThreadBeanGetThreadAllocatedMemory, Native},
	{"getThreadAllocatedMemory1", "([J[J)V", ThreadBeanGetThreadsAllocatedMemory, Native},
	{"getThreadInfo1", "([JI[Ljava/lang/management/ThreadInfo;)V", ThreadBeanGetThreadInfo, Native},
	{"getThreadTotalCpuTime0", "(J)J", ThreadBeanGetThreadTotalCpuTime, Native},
	{"getThreadTotalCpuTime1", "([J[J)V", ThreadBeanGetThreadsTotalCpuTime, Native},
	{"getThreadUserCpuTime0", "(J)J", ThreadBeanGetThreadUserCpuTime, Native},
	{"getThreadUserCpuTime1", "([J[J)V", ThreadBeanGetThreadsUserCpuTime, Native},
	{"getThreads", "()[Ljava/lang/Thread;", ThreadBeanGetThreads, Native},
	{"getTotalThreadAllocatedMemory", "()J", ThreadBeanGetTotalThreadAllocatedMemory, Native},
	{"resetContentionTimes0", "(J)V", ThreadBeanResetContentionTimes, Native},
	{"resetPeakThreadCount0", "()V", ThreadBeanResetPeakThreadCount, Native},
	{"setThreadAllocatedMemoryEnabled0", "(Z)V", ThreadBeanSetThreadAllocatedMemoryEnabled, Native},
	{"setThreadContentionMonitoringEnabled0", "(Z)V", ThreadBeanSetThreadContentionMonitoringEnabled, Native},
	{"setThreadCpuTimeEnabled0", "(Z)V", ThreadBeanSetThreadCpuTimeEnabled, Native},
	// sun/management/VMManagementImpl
	{"getAvailableProcessors", "()I", RuntimeBeanGetAvailableProcessors, Native},
	{"getDaemonThreadCount", "()I", RuntimeBeanGetDaemonThreadCount, Native},
	{"getLiveThreadCount", "()I", RuntimeBeanGetLiveThreadCount, Native},
	{"getPeakThreadCount", "()I", RuntimeBeanGetPeakThreadCount, Native},
	{"getProcessId", "()I", RuntimeBeanGetProcessId, Native},
	{"getStartupTime", "()J", RuntimeBeanGetStartupTime, Native},
	{"getTotalClassCount", "()J", RuntimeBeanGetTotalClassCount, Native},
	{"getTotalCompileTime", "()J", RuntimeBeanGetTotalCompileTime, Native},
	{"getTotalThreadCount", "()J", RuntimeBeanGetTotalThreadCount, Native},
	{"getUnloadedClassCount", "()J", RuntimeBeanGetUnloadedClassCount, Native},
	{"getUptime0", "()J", RuntimeBeanGetUptime, Native},
	{"getVerboseClass", "()Z", RuntimeBeanGetVerboseClass, Native},
	{"getVerboseGC", "()Z", RuntimeBeanGetVerboseGC, Native},
	{"getVersion0", "()Ljava/lang/String;", RuntimeBeanGetVersion, Native},
	{"getVmArguments0", "()[Ljava/lang/String;", RuntimeBeanGetVmArguments, Native},
	{"initOptionalSupportFields", "()V", RuntimeBeanInitOptionalSupportFields, Native},
	{"isThreadAllocatedMemoryEnabled", "()Z", ThreadBeanIsThreadAllocatedMemoryEnabled, Native},
	{"isThreadContentionMonitoringEnabled", "()Z", ThreadBeanIsThreadContentionMonitoringEnabled, Native},
	{"isThreadCpuTimeEnabled", "()Z", ThreadBeanIsThreadCpuTimeEnabled, Native},
	// sun/net/PortConfig
	{"getLower0", "()I", LowestEphemeralPort, Native},
	{"getUpper0", "()I", HighestEphemeralPort, Native},
	// sun/net/dns/ResolverConfigurationImpl
	{"fallbackDomain0", "()Ljava/lang/String;", NetFallbackDomain, Native},
	// sun/net/spi/DefaultProxySelector
	{"init", "()Z", ProxySelectorInit, Native},
	// sun/nio/ch/DatagramChannelImpl
	{"disconnect0", "(Ljava/io/FileDescriptor;Z)V", DatagramDisconnect, Native},
	{"receive0", "(Ljava/io/FileDescriptor;JIJZ)I", DatagramReceive, Native},
	{"send0", "(Ljava/io/FileDescriptor;JIJI)I", DatagramSend, Native},
	// sun/nio/ch/DatagramDispatcher
	{"dup0", "(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;)V", DatagramDup, Native},
	{"read0", "(Ljava/io/FileDescriptor;JI)I", DatagramRead, Native},
	{"readv0", "(Ljava/io/FileDescriptor;JI)J", DatagramReadVector, Native},
	{"write0", "(Ljava/io/FileDescriptor;JI)I", DatagramWrite, Native},
	{"writev0", "(Ljava/io/FileDescriptor;JI)J", DatagramWriteVector, Native},
	// sun/nio/ch/EPoll
	{"create", "()I", EPollCreate, Native},
	{"ctl", "(IIII)I", EPollCtl, Native},
	{"dataOffset", "()I", EPollDataOffset, Native},
	{"eventSize", "()I", EPollEventSize, Native},
	{"eventsOffset", "()I", EPollEventsOffset, Native},
	{"wait", "(IJII)I", EPollWait, Native},
	// sun/nio/ch/EventFD
	{"eventfd0", "()I", EventFDCreate, Native},
	{"set0", "(I)I", EventFDSet, Native},
	// sun/nio/ch/FileDispatcherImpl
	{"init0", "()V", Nothing, Native},
	{"transferFrom0", "(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;JJZ)J", ChannelTransferFrom, Native},
	{"transferTo0", "(Ljava/io/FileDescriptor;JJLjava/io/FileDescriptor;Z)J", ChannelTransferTo, Native},
	// sun/nio/ch/FileKey
	{"init", "(Ljava/io/FileDescriptor;[J)V", FileKeyInit, Native},
	// sun/nio/ch/IOUtil
	{"configureBlocking", "(Ljava/io/FileDescriptor;Z)V", IOUtilConfigureBlocking, Native},
	{"drain", "(I)Z", IOUtilDrain, Native},
	{"drain1", "(I)I", IOUtilDrain1, Native},
	{"fdLimit", "()I", IOUtilFdLimit, Native},
	{"fdVal", "(Ljava/io/FileDescriptor;)I", IOUtilFdVal, Native},
	{"initIDs", "()V", Nothing, Native},
	{"iovMax", "()I", IOUtilIovMax, Native},
	{"makePipe", "(Z)J", IOUtilMakePipe, Native},
	{"setfdVal", "(Ljava/io/FileDescriptor;I)V", IOUtilSetfdVal, Native},
	{"write1", "(IB)I", IOUtilWrite1, Native},
	{"writevMax", "()J", IOUtilWritevMax, Native},
	// sun/nio/ch/InheritedChannel
	{"addressFamily", "(I)I", InheritedAddressFamily, Native},
	{"close0", "(I)V", InheritedClose, Native},
	{"dup", "(I)I", InheritedDup, Native},
	{"dup2", "(II)V", InheritedDup2, Native},
	{"inetPeerAddress0", "(I)Ljava/net/InetAddress;", InheritedInetPeerAddress, Native},
	{"initIDs", "()V", Nothing, Native},
	{"isConnected", "(I)Z", InheritedIsConnected, Native},
	{"open0", "(Ljava/lang/String;I)I", InheritedOpen, Native},
	{"peerPort0", "(I)I", InheritedPeerPort, Native},
	{"soType0", "(I)I", InheritedSoType, Native},
	{"unixPeerAddress0", "(I)[B", InheritedUnixPeerAddress, Native},
	// sun/nio/ch/Interruptible
	{"interrupt", "(Ljava/lang/Thread;)V", InterruptibleInterrupt, Called},
	{"postInterrupt", "()V", InterruptiblePostInterrupt, Called},
	// sun/nio/ch/NativeSocketAddress
	{"AFINET", "()I", SockaddrFamily4, Native},
	{"AFINET6", "()I", SockaddrFamily6, Native},
	{"offsetFamily", "()I", SockaddrOffsetFamily, Native},
	{"offsetSin4Addr", "()I", SockaddrOffsetSin4Addr, Native},
	{"offsetSin4Port", "()I", SockaddrOffsetSin4Port, Native},
	{"offsetSin6Addr", "()I", SockaddrOffsetSin6Addr, Native},
	{"offsetSin6FlowInfo", "()I", SockaddrOffsetSin6FlowInfo, Native},
	{"offsetSin6Port", "()I", SockaddrOffsetSin6Port, Native},
	{"offsetSin6ScopeId", "()I", SockaddrOffsetSin6ScopeId, Native},
	{"sizeofFamily", "()I", SockaddrSizeofFamily, Native},
	{"sizeofSockAddr4", "()I", SockaddrSizeofSockAddr4, Native},
	{"sizeofSockAddr6", "()I", SockaddrSizeofSockAddr6, Native},
	// sun/nio/ch/NativeThread
	{"current0", "()J", NativeThreadCurrent, Native},
	{"init", "()V", Nothing, Native},
	{"signal0", "(J)V", NativeThreadSignal, Native},
	{"supportPendingSignals0", "()Z", NativeThreadKeepsSignals, Native},
	// sun/nio/ch/Net
	{"accept", "(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/net/InetSocketAddress;)I", NetAccept, Native},
	{"available", "(Ljava/io/FileDescriptor;)I", NetAvailable, Native},
	{"bind0", "(Ljava/io/FileDescriptor;ZZLjava/net/InetAddress;I)V", NetBind, Native},
	{"blockOrUnblock4", "(ZLjava/io/FileDescriptor;III)I", NetBlockOrUnblock4, Native},
	{"blockOrUnblock6", "(ZLjava/io/FileDescriptor;[BI[B)I", NetBlockOrUnblock6, Native},
	{"canIPv6SocketJoinIPv4Group0", "()Z", NetCanIPv6SocketJoinIPv4Group, Native},
	{"canJoin6WithIPv4Group0", "()Z", NetCanJoin6WithIPv4Group, Native},
	{"canUseIPv6OptionsWithIPv4LocalAddress0", "()Z", NetCanUseIPv6OptionsWithIPv4LocalAddress, Native},
	{"connect0", "(ZLjava/io/FileDescriptor;Ljava/net/InetAddress;I)I", NetConnect, Native},
	{"discardOOB", "(Ljava/io/FileDescriptor;)Z", NetDiscardOOB, Native},
	{"getIntOption0", "(Ljava/io/FileDescriptor;ZII)I", NetGetIntOption, Native},
	{"getInterface4", "(Ljava/io/FileDescriptor;)I", NetGetInterface4, Native},
	{"getInterface6", "(Ljava/io/FileDescriptor;)I", NetGetInterface6, Native},
	{"initIDs", "()V", Nothing, Native},
	{"isExclusiveBindAvailable", "()I", NetIsExclusiveBindAvailable, Native},
	{"isIPv6Available0", "()Z", NetIsIPv6Available, Native},
	{"isReusePortAvailable0", "()Z", NetIsReusePortAvailable, Native},
	{"joinOrDrop4", "(ZLjava/io/FileDescriptor;III)I", NetJoinOrDrop4, Native},
	{"joinOrDrop6", "(ZLjava/io/FileDescriptor;[BI[B)I", NetJoinOrDrop6, Native},
	{"listen", "(Ljava/io/FileDescriptor;I)V", NetListen, Native},
	{"localInetAddress", "(Ljava/io/FileDescriptor;)Ljava/net/InetAddress;", NetLocalInetAddress, Native},
	{"localPort", "(Ljava/io/FileDescriptor;)I", NetLocalPort, Native},
	{"poll", "(Ljava/io/FileDescriptor;IJ)I", NetPoll, Native},
	{"pollConnect", "(Ljava/io/FileDescriptor;J)Z", NetPollConnect, Native},
	{"pollconnValue", "()S", NetPollconnValue, Native},
	{"pollerrValue", "()S", NetPollerrValue, Native},
	{"pollhupValue", "()S", NetPollhupValue, Native},
	{"pollinValue", "()S", NetPollinValue, Native},
	{"pollnvalValue", "()S", NetPollnvalValue, Native},
	{"polloutValue", "()S", NetPolloutValue, Native},
	{"remoteInetAddress", "(Ljava/io/FileDescriptor;)Ljava/net/InetAddress;", NetRemoteInetAddress, Native},
	{"remotePort", "(Ljava/io/FileDescriptor;)I", NetRemotePort, Native},
	{"sendOOB", "(Ljava/io/FileDescriptor;B)I", NetSendOOB, Native},
	{"setIntOption0", "(Ljava/io/FileDescriptor;ZIIIZ)V", NetSetIntOption, Native},
	{"setInterface4", "(Ljava/io/FileDescriptor;I)V", NetSetInterface4, Native},
	{"setInterface6", "(Ljava/io/FileDescriptor;I)V", NetSetInterface6, Native},
	{"shouldSetBothIPv4AndIPv6Options0", "()Z", NetShouldSetBothIPv4AndIPv6Options, Native},
	{"shouldShutdownWriteBeforeClose0", "()Z", NetShouldShutdownWriteBeforeClose, Native},
	{"shutdown", "(Ljava/io/FileDescriptor;I)V", NetShutdown, Native},
	{"socket0", "(ZZZZ)I", NetSocket, Native},
	// sun/nio/ch/PollSelectorImpl
	{"poll", "(JII)I", SelectorPoll, Native},
	// sun/nio/ch/SocketDispatcher
	{"read0", "(Ljava/io/FileDescriptor;JI)I", SocketRead, Native},
	{"readv0", "(Ljava/io/FileDescriptor;JI)J", SocketReadVector, Native},
	{"write0", "(Ljava/io/FileDescriptor;JI)I", SocketWrite, Native},
	{"writev0", "(Ljava/io/FileDescriptor;JI)J", SocketWriteVector, Native},
	// sun/nio/ch/UnixAsynchronousSocketChannelImpl
	{"checkConnect", "(I)V", NetCheckConnect, Native},
	// sun/nio/ch/UnixDispatcher
	{"close0", "(Ljava/io/FileDescriptor;)V", ChannelClose, Native},
	{"init", "()V", Nothing, Native},
	{"preClose0", "(Ljava/io/FileDescriptor;)V", ChannelPreClose, Native},
	// sun/nio/ch/UnixDomainSockets
	{"accept0", "(Ljava/io/FileDescriptor;Ljava/io/FileDescriptor;[Ljava/lang/Object;)I", UnixDomainAccept, Native},
	{"bind0", "(Ljava/io/FileDescriptor;[B)V", UnixDomainBind, Native},
	{"connect0", "(Ljava/io/FileDescriptor;[B)I", UnixDomainConnect, Native},
	{"init", "()Z", UnixDomainInit, Native},
	{"localAddress0", "(Ljava/io/FileDescriptor;)[B", UnixDomainLocalAddress, Native},
	{"socket0", "()I", UnixDomainSocket, Native},
	// sun/nio/ch/UnixFileDispatcherImpl
	{"allocationGranularity0", "()J", ChannelAllocationGranularity, Native},
	{"available0", "(Ljava/io/FileDescriptor;)I", ChannelAvailable, Native},
	{"closeIntFD", "(I)V", ChannelCloseIntFD, Native},
	{"force0", "(Ljava/io/FileDescriptor;Z)I", ChannelForce, Native},
	{"isOther0", "(Ljava/io/FileDescriptor;)Z", ChannelIsOther, Native},
	{"lock0", "(Ljava/io/FileDescriptor;ZJJZ)I", ChannelLock, Native},
	{"map0", "(Ljava/io/FileDescriptor;IJJZ)J", ChannelMap, Native},
	{"pread0", "(Ljava/io/FileDescriptor;JIJ)I", ChannelPread, Native},
	{"pwrite0", "(Ljava/io/FileDescriptor;JIJ)I", ChannelPwrite, Native},
	{"read0", "(Ljava/io/FileDescriptor;JI)I", ChannelRead, Native},
	{"readv0", "(Ljava/io/FileDescriptor;JI)J", ChannelReadVector, Native},
	{"release0", "(Ljava/io/FileDescriptor;JJ)V", ChannelRelease, Native},
	{"seek0", "(Ljava/io/FileDescriptor;J)J", ChannelSeek, Native},
	{"setDirect0", "(Ljava/io/FileDescriptor;)I", ChannelSetDirect, Native},
	{"size0", "(Ljava/io/FileDescriptor;)J", ChannelSize, Native},
	{"truncate0", "(Ljava/io/FileDescriptor;J)I", ChannelTruncate, Native},
	{"unmap0", "(JJ)I", ChannelUnmap, Native},
	{"write0", "(Ljava/io/FileDescriptor;JI)I", ChannelWrite, Native},
	{"writev0", "(Ljava/io/FileDescriptor;JI)J", ChannelWriteVector, Native},
	// sun/nio/cs/ISO_8859_1$Encoder
	{"implEncodeISOArray", "([CI[BII)I", ISOEncoderEncodeISOArray, Stub},
	// sun/nio/fs/LinuxNativeDispatcher
	{"directCopy0", "(IIJ)I", LinuxDirectCopy, Native},
	{"endmntent", "(J)V", LinuxEndmntent, Native},
	{"getmntent0", "(JLsun/nio/fs/UnixMountEntry;JI)I", LinuxGetmntent, Native},
	{"init", "()V", Nothing, Native},
	{"posix_fadvise", "(IJJI)I", LinuxPosixFadvise, Native},
	{"setmntent0", "(JJ)J", LinuxSetmntent, Native},
	// sun/nio/fs/LinuxWatchService
	{"configureBlocking", "(IZ)V", WatchConfigureBlocking, Native},
	{"eventOffsets", "()[I", WatchEventOffsets, Native},
	{"eventSize", "()I", WatchEventSize, Native},
	{"inotifyAddWatch", "(IJI)I", WatchInotifyAddWatch, Native},
	{"inotifyInit", "()I", WatchInotifyInit, Native},
	{"inotifyRmWatch", "(II)V", WatchInotifyRmWatch, Native},
	{"poll", "(II)I", WatchPoll, Native},
	{"socketpair", "([I)V", WatchSocketpair, Native},
	// sun/nio/fs/UnixException
	{"<init>", "(I)V", NewUnixException, Called},
	// sun/nio/fs/UnixFileSystem
	{"<init>", "(Lsun/nio/fs/UnixFileSystemProvider;Ljava/lang/String;)V", NewUnixFileSystem, Called},
	{"bufferedCopy0", "(IIJIJ)V", LinuxBufferedCopy, Native},
	// sun/nio/fs/UnixNativeDispatcher
	{"access0", "(JI)I", UnixAccess, Native},
	{"chmod0", "(JI)V", UnixChmod, Native},
	{"chown0", "(JII)V", UnixChown, Native},
	{"close0", "(I)V", UnixClose, Native},
	{"closedir", "(J)V", UnixClosedir, Native},
	{"dup", "(I)I", UnixDup, Native},
	{"fchmod0", "(II)V", UnixFchmod, Native},
	{"fchmodat0", "(IJII)V", UnixFchmodat, Native},
	{"fchmodatNoFollowSupported0", "()Z", UnixFchmodatNoFollowSupported, Native},
	{"fchown0", "(III)V", UnixFchown, Native},
	{"fdopendir", "(I)J", UnixFdopendir, Native},
	{"fgetxattr0", "(IJJI)I", UnixFgetxattr, Native},
	{"flistxattr", "(IJI)I", UnixFlistxattr, Native},
	{"fremovexattr0", "(IJ)V", UnixFremovexattr, Native},
	{"fsetxattr0", "(IJJI)V", UnixFsetxattr, Native},
	{"fstat0", "(ILsun/nio/fs/UnixFileAttributes;)V", UnixFstat, Native},
	{"fstatat0", "(IJILsun/nio/fs/UnixFileAttributes;)V", UnixFstatat, Native},
	{"futimens0", "(IJJ)V", UnixFutimens, Native},
	{"getcwd", "()[B", UnixGetcwd, Native},
	{"getgrgid", "(I)[B", UnixGetgrgid, Native},
	{"getgrnam0", "(J)I", UnixGetgrnam, Native},
	{"getlinelen", "(J)I", UnixGetlinelen, Native},
	{"getpwnam0", "(J)I", UnixGetpwnam, Native},
	{"getpwuid", "(I)[B", UnixGetpwuid, Native},
	{"init", "()I", UnixInit, Native},
	{"lchown0", "(JII)V", UnixLchown, Native},
	{"link0", "(JJ)V", UnixLink, Native},
	{"lstat0", "(JLsun/nio/fs/UnixFileAttributes;)V", UnixLstat, Native},
	{"mkdir0", "(JI)V", UnixMkdir, Native},
	{"mknod0", "(JIJ)V", UnixMknod, Native},
	{"open0", "(JII)I", UnixOpen, Native},
	{"openat0", "(IJII)I", UnixOpenat, Native},
	{"opendir0", "(J)J", UnixOpendir, Native},
	{"read0", "(IJI)I", UnixRead, Native},
	{"readdir0", "(J)[B", UnixReaddir, Native},
	{"readlink0", "(J)[B", UnixReadlink, Native},
	{"realpath0", "(J)[B", UnixRealpath, Native},
	{"rename0", "(JJ)V", UnixRename, Native},
	{"renameat0", "(IJIJ)V", UnixRenameat, Native},
	{"rewind", "(J)V", UnixRewind, Native},
	{"rmdir0", "(J)V", UnixRmdir, Native},
	{"stat0", "(JLsun/nio/fs/UnixFileAttributes;)I", UnixStat, Native},
	{"statvfs0", "(JLsun/nio/fs/UnixFileStoreAttributes;)V", UnixStatvfs, Native},
	{"strerror", "(I)[B", UnixStrerror, Native},
	{"symlink0", "(JJ)V", UnixSymlink, Native},
	{"unlink0", "(J)V", UnixUnlink, Native},
	{"unlinkat0", "(IJI)V", UnixUnlinkat, Native},
	{"utimensat0", "(IJJJI)V", UnixUtimensat, Native},
	{"write0", "(IJI)I", UnixWrite, Native},
	// sun/rmi/transport/GC
	{"maxObjectInspectionAge", "()J", GCMaxObjectInspectionAge, Native},
	// sun/security/provider/DigestBase
	{"implCompress", "([BI)V", DigestBaseImplCompress, Called},
	{"implCompressMultiBlock0", "([BII)I", DigestBlocks, Replaced | Native},
	// sun/security/provider/SHA
	{"implCompress0", "([BI)V", DigestBlock, Replaced | Native},
	// sun/security/provider/SHA2
	{"implCompress0", "([BI)V", DigestBlock, Replaced | Native},
	// sun/security/provider/SHA5
	{"implCompress0", "([BI)V", DigestBlock, Replaced | Native},
}
