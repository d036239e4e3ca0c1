// flags: -Djdk.attach.allowAttachSelf=true -Djava.agent=@TEST_AGENT@ -Dnative.agent=@TEST_NATIVE_AGENT@
package agents;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.VirtualMachine;
import java.lang.instrument.ClassDefinition;
import java.util.function.IntSupplier;
import support.Check;
import support.Child;
import support.ClassBuilder;

/** A VM that attaches to itself to load an agent, as mocking libraries do. */
public final class AttachTest {
    public static void main(String[] args) {
        Check.run(AttachTest.class, args);
    }

    private static VirtualMachine self() throws Exception {
        return VirtualMachine.attach(Long.toString(ProcessHandle.current().pid()));
    }

    private static ClassBuilder answering(int answer) {
        return new ClassBuilder("public class Answer implements java/util/function/IntSupplier").constructor()
                .method("public getAsInt()I", "ldc " + answer + "; ireturn");
    }

    private static int sum(IntSupplier supplier) {
        int sum = 0;
        for (int i = 0; i < 500_000; i++) {
            sum += supplier.getAsInt();
        }
        return sum;
    }

    static void testALateAgentRedefinesCodeThatWasCompiledBeforeIt() throws Exception {
        IntSupplier supplier = (IntSupplier) answering(1).load().getConstructor().newInstance();
        Check.equal(1_000_000, sum(supplier) + sum(supplier));
        self().loadAgent(System.getProperty("java.agent"), "late");
        Check.equal("agentmain late", Agent.arguments);
        Agent.instrumentation.redefineClasses(new ClassDefinition(supplier.getClass(), answering(3).bytes()));
        Check.equal(1_500_000, sum(supplier));
    }

    static void testFailuresReachTheClient() throws Exception {
        VirtualMachine self = self();
        Throwable refusal = Check.throwsExactly(AgentInitializationException.class,
                () -> self.loadAgentPath(System.getProperty("native.agent"), "seven.."));
        Check.equal(7, ((AgentInitializationException) refusal).returnValue());
        Check.contains("absent", Check.throwsExactly(AgentLoadException.class,
                () -> self.loadAgentLibrary("absent")).getMessage());
        Check.throwsExactly(AgentLoadException.class, () -> self.loadAgent("absent.jar"));
    }

    public static final class Closed {
        public static void main(String[] args) throws Exception {
            self().loadAgent(args[0]);
        }
    }

    static void testLoadingCanBeTurnedOff() throws Exception {
        Child.run("-XX:-EnableDynamicAgentLoading", "-Djdk.attach.allowAttachSelf=true", Closed.class.getName(),
                System.getProperty("java.agent")).exits(1).says("Dynamic agent loading is not enabled");
    }
}
