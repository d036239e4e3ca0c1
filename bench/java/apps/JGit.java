package apps;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.eclipse.jgit.blame.BlameGenerator;
import org.eclipse.jgit.blame.BlameResult;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheEditor;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.internal.storage.dfs.DfsConfig;
import org.eclipse.jgit.internal.storage.dfs.DfsGarbageCollector;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.RefUpdate;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.StoredConfig;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.storage.pack.PackConfig;
import org.eclipse.jgit.util.SystemReader;
import support.Checksum;
import support.Parallel;
import support.Report;
import support.Text;

/** JGit commits to repositories in memory, repacks them, and runs log with patches and blame. Scale: repositories. */
public final class JGit {
    private static final int FILES = 6;
    private static final int COMMITS = 20;

    /** Keeps JGit from reading the machine's Git settings, and from starting git to find them. */
    private static final class NoSettings extends SystemReader.Delegate {
        private final StoredConfig empty = new DfsConfig();

        NoSettings() {
            super(SystemReader.getInstance());
        }

        @Override
        public StoredConfig getUserConfig() {
            return empty;
        }
    }

    public static void main(String[] args) throws Exception {
        SystemReader.setInstance(new NoSettings());
        Report.result("histories", Parallel.run(Integer.parseInt(args[0]), seed -> {
            try (InMemoryRepository repository = new InMemoryRepository(new DfsRepositoryDescription("r" + seed))) {
                ObjectId head = writeHistory(repository, new Random(seed));
                RefUpdate branch = repository.updateRef("refs/heads/main");
                branch.setNewObjectId(head);
                branch.update();
                repack(repository);
                return new Checksum().add(head.name()).add(log(repository, head)).add(blame(repository, head)).value();
            }
        }));
    }

    private static String path(int file) {
        return "part" + file % 3 + "/chapter" + file + ".txt";
    }

    private static ObjectId writeHistory(Repository repository, Random random) throws IOException {
        List<List<String>> files = new ArrayList<>();
        for (int file = 0; file < FILES; file++) {
            files.add(new ArrayList<>());
        }
        DirCache index = DirCache.newInCore();
        ObjectId head = null;
        try (ObjectInserter inserter = repository.newObjectInserter()) {
            for (int number = 0; number < COMMITS; number++) {
                for (int file = 0; file < FILES; file++) {
                    if (head == null || random.nextInt(3) == 0) {
                        stage(index, path(file), inserter.insert(Constants.OBJ_BLOB, revise(files.get(file), random)));
                    }
                }
                PersonIdent author = new PersonIdent(Text.word(random), "author@example.org",
                    Instant.ofEpochSecond(1_000_000_000L + 3600 * number), ZoneOffset.UTC);
                CommitBuilder commit = new CommitBuilder();
                commit.setTreeId(index.writeTree(inserter));
                commit.setParentIds(head == null ? List.of() : List.of(head));
                commit.setAuthor(author);
                commit.setCommitter(author);
                commit.setMessage(Text.words(random, 6));
                head = inserter.insert(commit);
            }
            inserter.flush();
        }
        return head;
    }

    /** Deletes a few lines, and inserts lines until there are 150. */
    private static byte[] revise(List<String> lines, Random random) {
        for (int i = 0; i < 8 && !lines.isEmpty(); i++) {
            lines.remove(random.nextInt(lines.size()));
        }
        while (lines.size() < 150) {
            lines.add(random.nextInt(lines.size() + 1), Text.words(random, 6) + "\n");
        }
        return String.join("", lines).getBytes(StandardCharsets.UTF_8);
    }

    private static void stage(DirCache index, String path, ObjectId blob) {
        DirCacheEditor editor = index.editor();
        editor.add(new DirCacheEditor.PathEdit(path) {
            @Override
            public void apply(DirCacheEntry entry) {
                entry.setFileMode(FileMode.REGULAR_FILE);
                entry.setObjectId(blob);
            }
        });
        editor.finish();
    }

    private static void repack(InMemoryRepository repository) throws IOException {
        PackConfig config = new PackConfig();
        config.setThreads(1); // By default there is one for each processor.
        if (!new DfsGarbageCollector(repository).setPackConfig(config).pack(NullProgressMonitor.INSTANCE)) {
            throw new IOException("the repository was not repacked");
        }
    }

    private static byte[] log(Repository repository, ObjectId head) throws IOException {
        ByteArrayOutputStream patches = new ByteArrayOutputStream();
        try (RevWalk walk = new RevWalk(repository); DiffFormatter formatter = new DiffFormatter(patches)) {
            formatter.setRepository(repository);
            walk.markStart(walk.parseCommit(head));
            for (RevCommit commit : walk) {
                formatter.format(commit.getParentCount() == 0 ? null : commit.getParent(0), commit);
            }
        }
        return patches.toByteArray();
    }

    private static long blame(Repository repository, ObjectId head) throws IOException {
        Checksum authors = new Checksum();
        for (int file = 0; file < FILES; file++) {
            try (BlameGenerator generator = new BlameGenerator(repository, path(file))) {
                BlameResult result = generator.push(null, head).computeBlameResult();
                for (int line = 0; line < result.getResultContents().size(); line++) {
                    authors.add(result.getSourceAuthor(line).getName());
                }
            }
        }
        return authors.value();
    }
}
