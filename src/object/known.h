/* known.h: the JDK classes and fields that the VM itself uses. The linker fills in a class, and the offsets of its
 * fields, when a loader of the JDK defines it; linker_bootstrap loads those marked EAGER. An OPTIONAL class serves only
 * intrinsics, and stays unknown if an update of the JDK has changed its fields. */
#ifndef TENURE_OBJECT_KNOWN_H
#define TENURE_OBJECT_KNOWN_H
#include "object/class.h"

/*  name    internal name    when loaded */
#define KNOWN_CLASSES(X)                                                                           \
    X(Object, "java/lang/Object", EAGER)                                                           \
    X(Class, "java/lang/Class", EAGER)                                                             \
    X(String, "java/lang/String", EAGER)                                                           \
    X(Cloneable, "java/lang/Cloneable", EAGER)                                                     \
    X(Serializable, "java/io/Serializable", EAGER)                                                 \
    X(ClassLoader, "java/lang/ClassLoader", EAGER)                                                 \
    X(Module, "java/lang/Module", EAGER)                                                           \
    X(System, "java/lang/System", EAGER)                                                           \
    X(Thread, "java/lang/Thread", EAGER)                                                           \
    X(ThreadGroup, "java/lang/ThreadGroup", EAGER)                                                 \
    X(Throwable, "java/lang/Throwable", EAGER)                                                     \
    X(Error, "java/lang/Error", EAGER)                                                             \
    X(LinkageError, "java/lang/LinkageError", EAGER)                                               \
    X(Reference, "java/lang/ref/Reference", EAGER)                                                 \
    X(SoftReference, "java/lang/ref/SoftReference", EAGER)                                         \
    X(WeakReference, "java/lang/ref/WeakReference", EAGER)                                         \
    X(FinalReference, "java/lang/ref/FinalReference", EAGER)                                       \
    X(PhantomReference, "java/lang/ref/PhantomReference", EAGER)                                   \
    X(AbstractOwnableSynchronizer, "java/util/concurrent/locks/AbstractOwnableSynchronizer", LAZY) \
    X(Finalizer, "java/lang/ref/Finalizer", LAZY)                                                  \
    X(MagicAccessorImpl, "jdk/internal/reflect/MagicAccessorImpl", LAZY)                           \
    X(MethodHandle, "java/lang/invoke/MethodHandle", LAZY)                                         \
    X(Boolean, "java/lang/Boolean", LAZY)                                                          \
    X(Character, "java/lang/Character", LAZY)                                                      \
    X(Float, "java/lang/Float", LAZY)                                                              \
    X(Double, "java/lang/Double", LAZY)                                                            \
    X(Byte, "java/lang/Byte", LAZY)                                                                \
    X(Short, "java/lang/Short", LAZY)                                                              \
    X(Integer, "java/lang/Integer", LAZY)                                                          \
    X(Long, "java/lang/Long", LAZY)                                                                \
    X(StackTraceElement, "java/lang/StackTraceElement", LAZY)                                      \
    X(StackFrameInfo, "java/lang/StackFrameInfo", LAZY)                                            \
    X(AbstractStringBuilder, "java/lang/AbstractStringBuilder", LAZY)                              \
    X(AccessControlContext, "java/security/AccessControlContext", LAZY)                            \
    X(Method, "java/lang/reflect/Method", LAZY)                                                    \
    X(Constructor, "java/lang/reflect/Constructor", LAZY)                                          \
    X(Field, "java/lang/reflect/Field", LAZY)                                                      \
    X(RecordComponent, "java/lang/reflect/RecordComponent", LAZY)                                  \
    X(Buffer, "java/nio/Buffer", LAZY)                                                             \
    X(DirectBuffer, "sun/nio/ch/DirectBuffer", LAZY)                                               \
    X(MethodType, "java/lang/invoke/MethodType", LAZY)                                             \
    X(CallSite, "java/lang/invoke/CallSite", LAZY)                                                 \
    X(IntegerCache, "java/lang/Integer$IntegerCache", LAZY)                                        \
    X(LongCache, "java/lang/Long$LongCache", LAZY)                                                 \
    X(CharacterCache, "java/lang/Character$CharacterCache", LAZY)                                  \
    X(Locale, "java/util/Locale", LAZY)                                                            \
    X(NumberSymbols, "java/text/DecimalFormatSymbols", OPTIONAL)                                   \
    X(UserLocaleProviders, "sun/util/locale/provider/SPILocaleProviderAdapter", LAZY)              \
    X(BigInteger, "java/math/BigInteger", LAZY)                                                    \
    X(BigDecimal, "java/math/BigDecimal", LAZY)                                                    \
    X(MD5, "sun/security/provider/MD5", LAZY)                                                      \
    X(SHA, "sun/security/provider/SHA", LAZY)                                                      \
    X(SHA2, "sun/security/provider/SHA2", LAZY)                                                    \
    X(SHA5, "sun/security/provider/SHA5", LAZY)                                                    \
    X(SHA3, "sun/security/provider/SHA3", OPTIONAL)                                                \
    X(AESCrypt, "com/sun/crypto/provider/AESCrypt", LAZY)                                          \
    X(FeedbackCipher, "com/sun/crypto/provider/FeedbackCipher", LAZY)                              \
    X(CipherBlockChaining, "com/sun/crypto/provider/CipherBlockChaining", LAZY)                    \
    X(CounterMode, "com/sun/crypto/provider/CounterMode", LAZY)                                    \
    X(ChaCha20, "com/sun/crypto/provider/ChaCha20Cipher", OPTIONAL)                                \
    X(Poly1305, "com/sun/crypto/provider/Poly1305", OPTIONAL)                                      \
    X(FieldElement, "sun/security/util/math/intpoly/IntegerPolynomial$Element", OPTIONAL)          \
    X(Field1305, "sun/security/util/math/intpoly/IntegerPolynomial1305", OPTIONAL)                 \
    X(FieldP256, "sun/security/util/math/intpoly/IntegerPolynomialP256", OPTIONAL)                 \
    X(CurveOperations, "sun/security/ec/ECOperations", OPTIONAL)                                   \
    X(ProjectivePoint, "sun/security/ec/point/ProjectivePoint", OPTIONAL)                          \
    X(Enum, "java/lang/Enum", LAZY)                                                                \
    X(HashMap, "java/util/HashMap", LAZY)                                                          \
    X(HashNode, "java/util/HashMap$Node", LAZY)                                                    \
    X(ConcurrentMap, "java/util/concurrent/ConcurrentHashMap", LAZY)                               \
    X(ConcurrentNode, "java/util/concurrent/ConcurrentHashMap$Node", LAZY)                         \
    X(ArrayList, "java/util/ArrayList", LAZY)                                                      \
    X(VarHandle, "java/lang/invoke/VarHandle", LAZY)                                               \
    X(LambdaForm, "java/lang/invoke/LambdaForm", LAZY)                                             \
    X(MemberName, "java/lang/invoke/MemberName", LAZY)

/* DECLARED fields are the JDK's; INJECTED ones the VM adds. A static field's offset is in the mirror. */
#define KNOWN_FIELDS(X)                                                                          \
    X(Class, vm_class, "J", INJECTED)                                                            \
    X(Class, size_bytes, "I", INJECTED)                                                          \
    X(Class, static_ref_count, "I", INJECTED)                                                    \
    X(Class, protection_domain, "Ljava/lang/Object;", INJECTED)                                  \
    X(Class, signers, "Ljava/lang/Object;", INJECTED)                                            \
    X(Class, classLoader, "Ljava/lang/ClassLoader;", DECLARED)                                   \
    X(Class, module, "Ljava/lang/Module;", DECLARED)                                             \
    X(Class, componentType, "Ljava/lang/Class;", DECLARED)                                       \
    X(Class, classData, "Ljava/lang/Object;", DECLARED)                                          \
    X(Class, name, "Ljava/lang/String;", DECLARED)                                               \
    X(String, value, "[B", DECLARED)                                                             \
    X(String, coder, "B", DECLARED)                                                              \
    X(String, hash, "I", DECLARED)                                                               \
    X(String, hashIsZero, "Z", DECLARED)                                                         \
    X(ClassLoader, vm_loader, "J", INJECTED)                                                     \
    X(ClassLoader, vm_domain, "J", INJECTED)                                                     \
    X(ClassLoader, parent, "Ljava/lang/ClassLoader;", DECLARED)                                  \
    X(ClassLoader, nameAndId, "Ljava/lang/String;", DECLARED)                                    \
    X(ClassLoader, unnamedModule, "Ljava/lang/Module;", DECLARED)                                \
    X(ClassLoader, parallelLockMap, "Ljava/util/concurrent/ConcurrentHashMap;", DECLARED)        \
    X(ClassLoader, name, "Ljava/lang/String;", DECLARED)                                         \
    X(Module, vm_module, "J", INJECTED)                                                          \
    X(Module, name, "Ljava/lang/String;", DECLARED)                                              \
    X(Module, loader, "Ljava/lang/ClassLoader;", DECLARED)                                       \
    X(System, lineSeparator, "Ljava/lang/String;", DECLARED)                                     \
    X(System, security, "Ljava/lang/SecurityManager;", DECLARED)                                 \
    X(Thread, threadStatus, "I", DECLARED)                                                       \
    X(Thread, interrupted, "Z", DECLARED)                                                        \
    X(Thread, stillborn, "Z", DECLARED)                                                          \
    X(Thread, priority, "I", DECLARED)                                                           \
    X(Thread, daemon, "Z", DECLARED)                                                             \
    X(Thread, group, "Ljava/lang/ThreadGroup;", DECLARED)                                        \
    X(Thread, name, "Ljava/lang/String;", DECLARED)                                              \
    X(Thread, tid, "J", DECLARED)                                                                \
    X(Thread, stackSize, "J", DECLARED)                                                          \
    X(Thread, parkBlocker, "Ljava/lang/Object;", DECLARED)                                       \
    X(Thread, contextClassLoader, "Ljava/lang/ClassLoader;", DECLARED)                           \
    X(Thread, eetop, "J", DECLARED)                                                              \
    X(Thread, inheritedAccessControlContext, "Ljava/security/AccessControlContext;", DECLARED)   \
    X(ThreadGroup, parent, "Ljava/lang/ThreadGroup;", DECLARED)                                  \
    X(Throwable, detailMessage, "Ljava/lang/String;", DECLARED)                                  \
    X(Throwable, backtrace, "Ljava/lang/Object;", DECLARED)                                      \
    X(Throwable, depth, "I", DECLARED)                                                           \
    X(Throwable, cause, "Ljava/lang/Throwable;", DECLARED)                                       \
    X(Reference, referent, "Ljava/lang/Object;", DECLARED)                                       \
    X(Reference, next, "Ljava/lang/ref/Reference;", DECLARED)                                    \
    X(Reference, discovered, "Ljava/lang/ref/Reference;", DECLARED)                              \
    X(SoftReference, timestamp, "J", DECLARED)                                                   \
    X(SoftReference, clock, "J", DECLARED)                                                       \
    X(AbstractOwnableSynchronizer, exclusiveOwnerThread, "Ljava/lang/Thread;", DECLARED)         \
    X(MethodHandle, form, "Ljava/lang/invoke/LambdaForm;", DECLARED)                             \
    X(Boolean, value, "Z", DECLARED)                                                             \
    X(Character, value, "C", DECLARED)                                                           \
    X(Float, value, "F", DECLARED)                                                               \
    X(Double, value, "D", DECLARED)                                                              \
    X(Byte, value, "B", DECLARED)                                                                \
    X(Short, value, "S", DECLARED)                                                               \
    X(Integer, value, "I", DECLARED)                                                             \
    X(Long, value, "J", DECLARED)                                                                \
    X(StackTraceElement, declaringClassObject, "Ljava/lang/Class;", DECLARED)                    \
    X(StackTraceElement, classLoaderName, "Ljava/lang/String;", DECLARED)                        \
    X(StackTraceElement, moduleName, "Ljava/lang/String;", DECLARED)                             \
    X(StackTraceElement, moduleVersion, "Ljava/lang/String;", DECLARED)                          \
    X(StackTraceElement, declaringClass, "Ljava/lang/String;", DECLARED)                         \
    X(StackTraceElement, methodName, "Ljava/lang/String;", DECLARED)                             \
    X(StackTraceElement, fileName, "Ljava/lang/String;", DECLARED)                               \
    X(StackTraceElement, lineNumber, "I", DECLARED)                                              \
    X(StackFrameInfo, memberName, "Ljava/lang/Object;", DECLARED)                                \
    X(StackFrameInfo, bci, "I", DECLARED)                                                        \
    X(AbstractStringBuilder, value, "[B", DECLARED)                                              \
    X(AbstractStringBuilder, coder, "B", DECLARED)                                               \
    X(AbstractStringBuilder, count, "I", DECLARED)                                               \
    X(AccessControlContext, context, "[Ljava/security/ProtectionDomain;", DECLARED)              \
    X(AccessControlContext, privilegedContext, "Ljava/security/AccessControlContext;", DECLARED) \
    X(AccessControlContext, isPrivileged, "Z", DECLARED)                                         \
    X(AccessControlContext, isAuthorized, "Z", DECLARED)                                         \
    X(Method, clazz, "Ljava/lang/Class;", DECLARED)                                              \
    X(Method, slot, "I", DECLARED)                                                               \
    X(Method, modifiers, "I", DECLARED)                                                          \
    X(Method, signature, "Ljava/lang/String;", DECLARED)                                         \
    X(Method, annotations, "[B", DECLARED)                                                       \
    X(Method, parameterTypes, "[Ljava/lang/Class;", DECLARED)                                    \
    X(Method, exceptionTypes, "[Ljava/lang/Class;", DECLARED)                                    \
    X(Method, parameterAnnotations, "[B", DECLARED)                                              \
    X(Method, name, "Ljava/lang/String;", DECLARED)                                              \
    X(Method, returnType, "Ljava/lang/Class;", DECLARED)                                         \
    X(Method, annotationDefault, "[B", DECLARED)                                                 \
    X(Constructor, clazz, "Ljava/lang/Class;", DECLARED)                                         \
    X(Constructor, slot, "I", DECLARED)                                                          \
    X(Constructor, modifiers, "I", DECLARED)                                                     \
    X(Constructor, signature, "Ljava/lang/String;", DECLARED)                                    \
    X(Constructor, annotations, "[B", DECLARED)                                                  \
    X(Constructor, parameterTypes, "[Ljava/lang/Class;", DECLARED)                               \
    X(Constructor, exceptionTypes, "[Ljava/lang/Class;", DECLARED)                               \
    X(Constructor, parameterAnnotations, "[B", DECLARED)                                         \
    X(Field, clazz, "Ljava/lang/Class;", DECLARED)                                               \
    X(Field, slot, "I", DECLARED)                                                                \
    X(Field, modifiers, "I", DECLARED)                                                           \
    X(Field, signature, "Ljava/lang/String;", DECLARED)                                          \
    X(Field, annotations, "[B", DECLARED)                                                        \
    X(Field, name, "Ljava/lang/String;", DECLARED)                                               \
    X(Field, type, "Ljava/lang/Class;", DECLARED)                                                \
    X(Field, trustedFinal, "Z", DECLARED)                                                        \
    X(RecordComponent, clazz, "Ljava/lang/Class;", DECLARED)                                     \
    X(RecordComponent, name, "Ljava/lang/String;", DECLARED)                                     \
    X(RecordComponent, type, "Ljava/lang/Class;", DECLARED)                                      \
    X(RecordComponent, accessor, "Ljava/lang/reflect/Method;", DECLARED)                         \
    X(RecordComponent, signature, "Ljava/lang/String;", DECLARED)                                \
    X(RecordComponent, annotations, "[B", DECLARED)                                              \
    X(RecordComponent, typeAnnotations, "[B", DECLARED)                                          \
    X(Buffer, address, "J", DECLARED)                                                            \
    X(Buffer, capacity, "I", DECLARED)                                                           \
    X(MethodType, rtype, "Ljava/lang/Class;", DECLARED)                                          \
    X(MethodType, ptypes, "[Ljava/lang/Class;", DECLARED)                                        \
    X(CallSite, target, "Ljava/lang/invoke/MethodHandle;", DECLARED)                             \
    X(IntegerCache, cache, "[Ljava/lang/Integer;", DECLARED)                                     \
    X(LongCache, cache, "[Ljava/lang/Long;", DECLARED)                                           \
    X(CharacterCache, cache, "[Ljava/lang/Character;", DECLARED)                                 \
    X(MD5, state, "[I", DECLARED)                                                                \
    X(SHA, state, "[I", DECLARED)                                                                \
    X(SHA2, state, "[I", DECLARED)                                                               \
    X(SHA2, ROUND_CONSTS, "[I", DECLARED)                                                        \
    X(SHA5, state, "[J", DECLARED)                                                               \
    X(SHA5, ROUND_CONSTS, "[J", DECLARED)                                                        \
    X(SHA3, state, "[B", DECLARED)                                                               \
    X(SHA3, RC_CONSTANTS, "[J", DECLARED)                                                        \
    X(AESCrypt, K, "[I", DECLARED)                                                               \
    X(FeedbackCipher, embeddedCipher, "Lcom/sun/crypto/provider/SymmetricCipher;", DECLARED)     \
    X(CipherBlockChaining, r, "[B", DECLARED)                                                    \
    X(Locale, US, "Ljava/util/Locale;", DECLARED)                                                \
    X(Locale, decimal_point, "C", INJECTED)                                                      \
    X(NumberSymbols, locale, "Ljava/util/Locale;", DECLARED)                                     \
    X(NumberSymbols, infinity, "Ljava/lang/String;", DECLARED)                                   \
    X(NumberSymbols, zeroDigit, "C", DECLARED)                                                   \
    X(NumberSymbols, decimalSeparator, "C", DECLARED)                                            \
    X(Locale, defaultFormatLocale, "Ljava/util/Locale;", DECLARED)                               \
    X(BigInteger, signum, "I", DECLARED)                                                         \
    X(BigInteger, mag, "[I", DECLARED)                                                           \
    X(BigDecimal, intCompact, "J", DECLARED)                                                     \
    X(BigDecimal, scale, "I", DECLARED)                                                          \
    X(BigDecimal, ZERO_THROUGH_TEN, "[Ljava/math/BigDecimal;", DECLARED)                         \
    X(CounterMode, counter, "[B", DECLARED)                                                      \
    X(CounterMode, encryptedCounter, "[B", DECLARED)                                             \
    X(CounterMode, used, "I", DECLARED)                                                          \
    X(ChaCha20, startState, "[I", DECLARED)                                                      \
    X(ChaCha20, keyStream, "[B", DECLARED)                                                       \
    X(ChaCha20, keyStrOffset, "I", DECLARED)                                                     \
    X(ChaCha20, counter, "J", DECLARED)                                                          \
    X(ChaCha20, finalCounterValue, "J", DECLARED)                                                \
    X(Poly1305, block, "[B", DECLARED)                                                           \
    X(Poly1305, blockOffset, "I", DECLARED)                                                      \
    X(Poly1305, r, "Lsun/security/util/math/IntegerModuloP;", DECLARED)                          \
    X(Poly1305, a, "Lsun/security/util/math/MutableIntegerModuloP;", DECLARED)                   \
    X(FieldElement, limbs, "[J", DECLARED)                                                       \
    X(FieldElement, numAdds, "I", DECLARED)                                                      \
    X(FieldElement, this$0, "Lsun/security/util/math/intpoly/IntegerPolynomial;", DECLARED)      \
    X(CurveOperations, b, "Lsun/security/util/math/ImmutableIntegerModuloP;", DECLARED)          \
    X(ProjectivePoint, x, "Lsun/security/util/math/IntegerModuloP;", DECLARED)                   \
    X(ProjectivePoint, y, "Lsun/security/util/math/IntegerModuloP;", DECLARED)                   \
    X(ProjectivePoint, z, "Lsun/security/util/math/IntegerModuloP;", DECLARED)                   \
    X(HashMap, table, "[Ljava/util/HashMap$Node;", DECLARED)                                     \
    X(HashNode, hash, "I", DECLARED)                                                             \
    X(HashNode, key, "Ljava/lang/Object;", DECLARED)                                             \
    X(HashNode, next, "Ljava/util/HashMap$Node;", DECLARED)                                      \
    X(ConcurrentMap, table, "[Ljava/util/concurrent/ConcurrentHashMap$Node;", DECLARED)          \
    X(ConcurrentNode, hash, "I", DECLARED)                                                       \
    X(ConcurrentNode, key, "Ljava/lang/Object;", DECLARED)                                       \
    X(ConcurrentNode, val, "Ljava/lang/Object;", DECLARED)                                       \
    X(ConcurrentNode, next, "Ljava/util/concurrent/ConcurrentHashMap$Node;", DECLARED)           \
    X(ArrayList, elementData, "[Ljava/lang/Object;", DECLARED)                                   \
    X(ArrayList, size, "I", DECLARED)                                                            \
    X(LambdaForm, vmentry, "Ljava/lang/invoke/MemberName;", DECLARED)                            \
    X(MemberName, vm_target, "J", INJECTED)                                                      \
    X(MemberName, clazz, "Ljava/lang/Class;", DECLARED)                                          \
    X(MemberName, name, "Ljava/lang/String;", DECLARED)                                          \
    X(MemberName, type, "Ljava/lang/Object;", DECLARED)                                          \
    X(MemberName, flags, "I", DECLARED)

#define AS_KNOWN_CLASS(name, internal_name, when) Class *name;
#define AS_KNOWN_OFFSET(holder, name, descriptor, origin) uint32_t holder##_##name;

typedef struct {
    KNOWN_CLASSES(AS_KNOWN_CLASS)
    Class *primitive[TYPE_COUNT]; /* int.class and its like, void included */
    Class *array_of[TYPE_COUNT];  /* int[] and its like; Object[] for TYPE_REFERENCE */
} KnownClasses;

typedef struct {
    KNOWN_FIELDS(AS_KNOWN_OFFSET)
} KnownOffsets;

extern KnownClasses known;
extern KnownOffsets offset_of;

/* The class that a java.lang.Class object stands for. */
static inline Class *mirror_class(const Object *mirror)
{
    return OBJECT_FIELD(mirror, Class *, offset_of.Class_vm_class);
}

/* The Method of a resolved MemberName of a method or constructor. The MemberName keeps its holder alive. */
static inline Method *member_name_method(const Object *member_name)
{
    return OBJECT_FIELD(member_name, Method *, offset_of.MemberName_vm_target);
}

/* A mirror's static references start at known.Class->instance_bytes. */
static inline size_t object_size_bytes(const Object *object)
{
    const Class *cls = object_class(object);
    if (!cls->instance_bytes)
        return array_size_bytes(cls, array_length(object));
    return cls->shape == SHAPE_MIRROR ? OBJECT_FIELD(object, uint32_t, offset_of.Class_size_bytes)
                                      : cls->instance_bytes;
}
#endif
