package support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A finished run of the {@code java} in this VM's {@code java.home}. The checks chain. */
public final class Child {
    private static final int PATIENCE_SECONDS = 120;
    private static int runs;

    public final int exitCode;
    public final String stdout;
    public final String stderr;

    private Child(int exitCode, String stdout, String stderr) {
        this.exitCode = exitCode;
        this.stdout = stdout;
        this.stderr = stderr;
    }

    /** A command whose class path is this test's, unless the arguments give another. */
    public static ProcessBuilder command(String... arguments) {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, System.getProperty("java.home") + "/bin/java");
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        return builder;
    }

    public static Child run(String... arguments) throws IOException, InterruptedException {
        return run(command(arguments));
    }

    public static synchronized Child run(ProcessBuilder builder) throws IOException, InterruptedException {
        Path stdout = Scratch.path("child-" + ++runs + ".out");
        Path stderr = Scratch.path("child-" + runs + ".err");
        Process process = builder.redirectOutput(stdout.toFile()).redirectError(stderr.toFile()).start();
        process.getOutputStream().close();
        if (!process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            Check.fail("the child hangs: " + builder.command());
            process.destroyForcibly();
        }
        return new Child(process.waitFor(), Files.readString(stdout), Files.readString(stderr));
    }

    public Child exits(int code) {
        Check.equal(code, exitCode, "exit code of a child that wrote\n" + stdout + stderr);
        return this;
    }

    public Child stdoutIs(String text) {
        Check.equal(text, stdout, "standard output");
        return this;
    }

    public Child stderrIs(String text) {
        Check.equal(text, stderr, "standard error");
        return this;
    }

    public Child stdoutHas(String part) {
        Check.contains(part, stdout);
        return this;
    }

    public Child stderrHas(String part) {
        Check.contains(part, stderr);
        return this;
    }

    /** For messages that may go to either stream. */
    public Child says(String part) {
        Check.contains(part, stdout + stderr);
        return this;
    }
}
