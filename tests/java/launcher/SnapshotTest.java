// tenure-only
// not-in: stress compiled deoptimized compiled-stress interpreted keep-dead-locals
package launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static support.Check.equal;
import static support.Check.that;

import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import support.Check;
import support.Child;
import support.Scratch;

/** When the boot snapshot is used, that results never depend on it, and how it is made. */
public class SnapshotTest {
    static final Path HOME = Path.of(System.getProperty("java.home"));
    static final String SNAPSHOT = "lib/server/boot.snapshot";
    static final int BUILD_ID_OFFSET = 16;

    static class Probe {
        record Word(String text, int length) {}

        public static void main(String[] args) throws Exception {
            System.out.println(Stream.of("one", "three").map(text -> new Word(text.toUpperCase(), text.length()))
                    .map(word -> word + "!").collect(Collectors.joining()));
            System.out.println(new TreeMap<>(System.getProperties()) + " " + Locale.getDefault());
            System.out.println(Runtime.getRuntime().availableProcessors() + " " + Path.of("").toAbsolutePath());
            try {
                Integer.parseInt("none");
            } catch (NumberFormatException e) {
                e.printStackTrace(System.out);
            }
            System.err.print(Files.readString(Path.of("/proc/self/maps")).contains(SNAPSHOT) ? "mapped" : "not mapped");
        }
    }

    /** A home with its own launcher, VM and snapshot. All else is a link. */
    record Home(Path root) {
        static Home copy(String name) throws Exception {
            Path root = Scratch.path(name);
            for (String folder : List.of("bin", "lib/server")) {
                Files.createDirectories(root.resolve(folder));
            }
            Home home = new Home(root);
            home.permit("lib/server", "rwxr-xr-x");
            for (String file : List.of("bin/java", "lib/server/libjvm.so", SNAPSHOT)) {
                home.own(file);
            }
            try (Stream<Path> paths =
                    Stream.concat(Files.list(HOME.resolve("lib")), Stream.of(HOME.resolve("release")))) {
                for (Path path : paths.filter(Files::isRegularFile).toList()) {
                    Files.createSymbolicLink(root.resolve(HOME.relativize(path)), path);
                }
            }
            /* Scratch would follow a link to a folder when it cleans up. */
            Files.createDirectories(root.resolve("conf/security"));
            home.own("conf/security/java.security");
            home.own("conf/logging.properties");
            return home;
        }

        Path own(String file) throws Exception {
            return Files.copy(HOME.resolve(file), root.resolve(file), COPY_ATTRIBUTES, REPLACE_EXISTING);
        }

        void permit(String file, String permissions) throws Exception {
            Files.setPosixFilePermissions(root.resolve(file), PosixFilePermissions.fromString(permissions));
        }

        RandomAccessFile open() throws Exception {
            return new RandomAccessFile(root.resolve(SNAPSHOT).toFile(), "rw");
        }

        ProcessBuilder command(String... arguments) {
            ProcessBuilder builder = Child.command(arguments);
            builder.command().set(0, root.resolve("bin/java").toString());
            return builder;
        }

        Child probe(String... options) throws Exception {
            ProcessBuilder builder = command(options);
            builder.command().add(Probe.class.getName());
            return Child.run(builder);
        }

        String plainOutput() throws Exception {
            return probe("-Xshare:off").exits(0).stderrIs("not mapped").stdout;
        }

        void checkUses() throws Exception {
            probe().exits(0).stderrIs("mapped").stdoutIs(plainOutput());
        }

        void checkRefuses(String reason) throws Exception {
            probe().exits(0).stderrIs("not mapped").stdoutIs(plainOutput());
            probe("-Xshare:on").exits(1).stderrHas(SNAPSHOT).stderrHas(reason);
        }

        List<String> serverFiles() throws Exception {
            try (Stream<Path> files = Files.list(root.resolve("lib/server"))) {
                return files.map(file -> file.getFileName().toString()).sorted().toList();
            }
        }
    }

    public static void main(String[] args) {
        Check.run(SnapshotTest.class, args);
    }

    static void testTheBuildMakesOneThatChangesNoResult() throws Exception {
        new Home(HOME).checkUses();
        new Home(HOME).probe("-Xshare:on").exits(0).stderrIs("mapped");
        Child.run("-Xshare:never", "-version").exits(1).stderrHas("auto, off, on or dump");
    }

    static void testModuleHeapAndTranslationOptionsKeepIt() throws Exception {
        for (String option : List.of("--add-opens=java.base/java.lang=ALL-UNNAMED", "--limit-modules=java.base",
                "-Xmx8m",
                                     "-Xmx31g", "-Xint", "-XX:-UseIntrinsics", "-XX:+KeepDeadLocals")) {
            new Home(HOME).probe(option).exits(0).stderrIs("mapped").stdoutHas("Word[text=THREE, length=5]!");
        }
    }

    static void testSeededRunsSkipIt() throws Exception {
        new Home(HOME).probe("-XX:ScheduleSeed=1", "-Xshare:on").exits(0).stderrHas("not mapped");
    }

    static void testLambdasRecordsAndConcatenationNeedNoMethodHandles() throws Exception {
        String log = new Home(HOME).probe("-Xlog:class+load").exits(0).stdoutHas("Probe$$Lambda$").stdout;
        that(!log.contains("java.lang.invoke.LambdaForm"), "no lambda form is loaded");
        new Home(HOME).probe("-Xlog:class+load", "-XX:-UseIntrinsics").exits(0)
                .stdoutHas("java.lang.invoke.LambdaForm");
    }

    static void testMissingOrTruncatedOneIsSkipped() throws Exception {
        Home home = Home.copy("damaged");
        home.checkUses();
        try (RandomAccessFile file = home.open()) {
            file.setLength(file.length() - 1);
            home.checkRefuses("wrong size");
            file.setLength(100);
            home.checkRefuses("cut short");
        }
        Files.delete(home.root.resolve(SNAPSHOT));
        home.checkRefuses("No such file");
    }

    static void testOneOfAnotherVmOrJdkIsSkipped() throws Exception {
        Home home = Home.copy("stale");
        try (RandomAccessFile file = home.open()) {
            file.seek(BUILD_ID_OFFSET);
            file.writeLong(0);
        }
        home.checkRefuses("not made for");
        home.own(SNAPSHOT);

        Files.writeString(home.own("release"), "JAVA_VERSION=\"17.0.999\"\n");
        home.checkRefuses("not made for");
        home.own("release");

        home.checkUses();
        Files.setLastModifiedTime(home.own("lib/modules"), FileTime.fromMillis(1000));
        home.checkRefuses("not made for");
    }

    static void testOneThatOthersCanWriteIsSkipped() throws Exception {
        Home home = Home.copy("shared");
        home.permit(SNAPSHOT, "rw-rw-r--");
        home.checkRefuses("another user");
        home.permit(SNAPSHOT, "rw-r--r--");
        home.permit("lib/server", "rwxr-xrwx");
        home.checkRefuses("another user");
        home.permit("lib/server", "rwxr-xr-x");
        if (Files.getAttribute(home.root, "unix:uid").equals(0)) {
            Files.setAttribute(home.root.resolve(SNAPSHOT), "unix:uid", 1);
            home.checkRefuses("another user");
        }
    }

    static void testDumpReplacesTheFileWholeAndKeepsNothingOfItsProcess() throws Exception {
        Home home = Home.copy("dumped");
        Path snapshot = home.root.resolve(SNAPSHOT);
        Path former = Files.createLink(Scratch.path("former"), snapshot);
        Path folder = Files.createDirectory(Scratch.path("telltale-folder"));
        ProcessBuilder dump = home.command("-Xshare:dump", "-Dtelltale.key=telltale-value", "-Duser.language=tr",
                                           "-XX:ActiveProcessorCount=7", "-Djava.io.tmpdir=" + folder);
        dump.environment().put("TELLTALE", "telltale-variable");
        Child.run(dump.directory(folder.toFile())).exits(0).stdoutIs("").stderrIs("");

        equal(-1L, Files.mismatch(former, HOME.resolve(SNAPSHOT)), "the former file is untouched");
        that(!Files.isSameFile(former, snapshot), "there is a new file");
        equal(List.of("boot.snapshot", "libjvm.so"), home.serverFiles());
        equal(new String[0], folder.toFile().list());
        String contents = Files.readString(snapshot, ISO_8859_1);
        that(!contents.contains("telltale") && !contents.contains(home.root.toString()),
                "it names nothing of its maker");
        home.checkUses();
    }

    static void testRefusedDumpLeavesTheFormerFile() throws Exception {
        Home home = Home.copy("refused");
        Child.run(home.command("-Xshare:dump", "-Xint")).exits(1).stderrHas("-Xshare:dump cannot go with");
        home.permit("lib/server", "rwxrwxr-x");
        Child.run(home.command("-Xshare:dump")).exits(1).stderrHas("other users can write to");
        home.permit("lib/server", "rwxr-xr-x");
        Files.delete(home.root.resolve("lib/training.jar"));
        Child.run(home.command("-Xshare:dump")).exits(1).stderrHas("training.jar");
        equal(List.of("boot.snapshot", "libjvm.so"), home.serverFiles());
        home.checkUses();
    }
}
