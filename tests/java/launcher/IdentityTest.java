// tenure-only
package launcher;

import support.Check;
import support.Child;

/** The VM says that it is Tenure, and so do the programs in its java.home. */
public class IdentityTest {
    public static void main(String[] args) {
        Check.run(IdentityTest.class, args);
    }

    static void testName() throws Exception {
        Check.contains("Tenure", System.getProperty("java.vm.name"));
        Child.run(Program.class.getName(), "properties", "java.vm.name").stdoutHas("Tenure");
    }

    static void testToolsRunOnTenure() throws Exception {
        Child.run(new ProcessBuilder(System.getProperty("java.home") + "/bin/javac", "-J-version")).exits(0)
                .stderrHas("Tenure");
    }
}
