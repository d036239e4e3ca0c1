package linking;

import jdk.internal.org.objectweb.asm.Handle;
import jdk.internal.org.objectweb.asm.Opcodes;
import support.Check;
import support.ClassBuilder;
import support.Loader;

/** A method handle constant's member is resolved before the classes that its descriptor names (JVMS 5.4.3.5). */
public class HandleConstantOrderTest {
    public static void main(String[] args) {
        Check.run(HandleConstantOrderTest.class, args);
    }

    static Object resolve(int kind, String name, String descriptor) throws Throwable {
        ClassBuilder user = new ClassBuilder("class A").method("instance()V", "return")
                .method("static get()Ljava/lang/Object;", "ldc $0; areturn", new Handle(kind, "A", name, descriptor, false));
        return Loader.call(user.load(), "get");
    }

    static void testAMissingMemberIsReportedBeforeAMissingClass() {
        Check.throwsExactly(NoSuchMethodError.class, "'void A.absent(Missing)'",
                () -> resolve(Opcodes.H_INVOKESTATIC, "absent", "(LMissing;)V"));
        Check.throwsExactly(NoSuchFieldError.class, "absent", () -> resolve(Opcodes.H_GETSTATIC, "absent", "LMissing;"));
    }

    static void testAMethodOfTheWrongKindIsAnIncompatibleChange() {
        Check.throwsExactly(IncompatibleClassChangeError.class, "Expected static method 'void A.instance()'",
                () -> resolve(Opcodes.H_INVOKESTATIC, "instance", "()V"));
        for (int kind : new int[] {Opcodes.H_INVOKEVIRTUAL, Opcodes.H_INVOKESPECIAL}) {
            Check.throwsExactly(IncompatibleClassChangeError.class, () -> resolve(kind, "get", "()Ljava/lang/Object;"));
        }
    }
}
