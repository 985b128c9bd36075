package io.podstall.app.scan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.codec.FileErrors;
import io.podstall.codec.Lines;
import io.podstall.codec.SavedObjects;
import io.podstall.codec.Texts;
import io.podstall.codec.Tree;
import io.podstall.model.objects.Absence;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.BadInputException;
import io.podstall.model.util.Text;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads saved files and directories, in order. */
public final class SavedInput {
    private static final Pattern OBJECT_FILE = Pattern.compile("(?i)[^.].*\\.(json|jsonl|ndjson|yaml|yml)(\\.gz)?");
    private static final Pattern KIND = Pattern.compile("\\bkind\"?: *[\"']?(\\w+)");
    private static final String LOG_FILE = "logs.txt";
    private static final int MAX_NAMED = 3;

    public interface ByteReader {
        void read(InputStream bytes) throws IOException;
    }

    /** Opens a file, or standard input for "-", and turns any failure into a {@link BadInputException}. */
    public interface Opener {
        void read(String file, ByteReader reader);
    }

    private final OneShotScan scan;
    private final Opener opener;
    private final SavedOrder order;
    private final SavedObjects reader;

    /** Why a file was left out, or read only in part. No kind is then known to be whole. */
    private @Nullable String firstProblem;

    /** @param onObject is shown every object of any kind, with that kind */
    public SavedInput(OneShotScan scan, Opener opener, BiConsumer<String, Tree> onObject) {
        this.scan = scan;
        this.opener = opener;
        this.order = new SavedOrder(scan, scan.modules()::isEvidence);
        this.reader = new SavedObjects(scan.modules().decoders(), order, onObject, this::logLine);
    }

    private void logLine(String line) {
        scan.logs.accept(line, order::mayHaveCrashed);
    }

    public void read(List<String> paths) {
        for (String path : paths) {
            if (new File(path).isDirectory()) {
                readDirectory(Path.of(path));
            } else {
                readFile(path);
            }
        }
        if (order.lostEvents()) {
            scan.noteBlindSpot("too many Events came before their pods, and some were left out; give the pods first.");
        }
        if (!order.maybeGone().isEmpty()) {
            scan.note(Text.some(order.maybeGone(), MAX_NAMED)
                    + " may have gone since; kubectl get -w shows that only with --output-watch-events.");
        }
        reader.skipped().ifPresent(scan::note);
        Set<ResourceKind> kinds = reader.kindsSeen();
        if (reader.sawOnlyEmptyLists() && firstProblem == null) {
            return;
        }
        if (scan.modules().resources().values().stream()
                .noneMatch(spec -> spec.judged() && kinds.contains(spec.kind()))) {
            // A workload that cannot create its pods has none to show.
            scan.refuseUnlessFound(
                    firstProblem != null
                            ? firstProblem
                            : "the input holds no pods; save them with: kubectl get pods,events,nodes -A -o json");
        }
        Set<String> missing = order.nodesMissing();
        if (kinds.contains(ResourceKind.NODE) && !missing.isEmpty()) {
            scan.note("the input lacks nodes that its pods run on, such as " + Text.some(missing, MAX_NAMED)
                    + ", so it is not taken for the whole cluster.");
        } else if (kinds.contains(ResourceKind.NODE)
                && firstProblem == null
                && !order.nodesNotShown().isEmpty()) {
            scan.note("what is not among the input's Nodes is taken to have been deleted: "
                    + Text.some(order.nodesNotShown(), MAX_NAMED) + ". Save all nodes to be sure.");
        }
        for (ResourceKind kind : ResourceKind.values()) {
            if (!kinds.contains(kind)) {
                scan.accept(new Change.Unavailable(kind, Absence.NOT_IN_INPUT));
            } else if (kind != ResourceKind.POD
                    && firstProblem == null
                    && (kind != ResourceKind.NODE || missing.isEmpty())) {
                scan.accept(new Change.ListEnds(kind));
            }
        }
    }

    private void readFile(String file) {
        try {
            opener.read(file, reader::read);
        } catch (SavedObjects.NotObjectsException e) {
            throw new BadInputException(nameOf(file) + ": " + e.getMessage(), e);
        }
    }

    /** A directory may hold other JSON and YAML, which is skipped. So is a file that cannot be read, but that may hide a finding. */
    private void readDirectory(Path directory) {
        List<Path> found;
        try (Stream<Path> all = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
            found = all.filter(file -> Files.isRegularFile(file)
                            && (OBJECT_FILE
                                            .matcher(String.valueOf(file.getFileName()))
                                            .matches()
                                    || file.endsWith(LOG_FILE)))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw FileErrors.unreadable(directory, e);
        } catch (UncheckedIOException e) {
            throw FileErrors.unreadable(directory, requireNonNull(e.getCause()));
        }
        List<Path> files =
                found.stream().filter(file -> !file.endsWith(LOG_FILE)).toList();
        if (files.isEmpty()) {
            throw new BadInputException(directory + " holds no .json or .yaml file");
        }
        List<String> skipped = new ArrayList<>();
        List<String> unreadable = new ArrayList<>();
        for (Path file : files) {
            try {
                opener.read(file.toString(), reader::read);
            } catch (SavedObjects.NotObjectsException e) {
                // A command that failed leaves an empty file.
                if (file.toFile().length() == 0) {
                    unreadable.add(file + ": " + e.getMessage());
                } else {
                    skipped.add(directory.relativize(file).toString());
                }
            } catch (BadInputException e) {
                if (namesOnlyOtherKinds(file.toString())) {
                    scan.note("skipped a damaged file that no finding needs: " + e.getMessage());
                } else {
                    unreadable.add(requireNonNull(e.getMessage()));
                }
            }
        }
        found.stream().filter(this::isLogOfACrashedPod).forEach(this::readLog);
        if (!unreadable.isEmpty()) {
            noteUnreadable(unreadable);
        }

        if (!skipped.isEmpty()) {
            scan.note("skipped what holds no Kubernetes objects: " + Text.some(skipped, MAX_NAMED) + ".");
        }
    }

    /** A dump keeps each in NAMESPACE/POD/logs.txt. */
    private boolean isLogOfACrashedPod(Path file) {
        int depth = file.getNameCount();
        return file.endsWith(LOG_FILE)
                && (depth < 3 || order.mayHaveCrashed(file.getName(depth - 3) + "/" + file.getName(depth - 2)));
    }

    private void readLog(Path file) {
        try {
            opener.read(file.toString(), bytes -> {
                Lines lines = new Lines(Texts.open(bytes));
                for (String line = lines.next(); line != null; line = lines.next()) {
                    logLine(line);
                }
            });
        } catch (BadInputException e) {
            scan.note("skipped the log " + e.getMessage());
        }
    }

    private void noteUnreadable(List<String> problems) {
        firstProblem = requireNonNullElse(firstProblem, problems.get(0));
        problems.stream()
                .limit(MAX_NAMED)
                .forEach(problem -> scan.noteBlindSpot("skipped what could not be read of " + problem));
        if (problems.size() > MAX_NAMED) {
            scan.note("skipped " + Text.count(problems.size() - MAX_NAMED, "more file") + " in the same way.");
        }
    }

    /** A file that does not parse can still be searched for its kinds. */
    private boolean namesOnlyOtherKinds(String file) {
        Set<Boolean> needed = new HashSet<>();
        try {
            opener.read(file, bytes -> {
                Lines lines = new Lines(Texts.open(bytes));
                for (String line = lines.next(); line != null; line = lines.next()) {
                    KIND.matcher(line)
                            .results()
                            .map(found -> found.group(1).replaceFirst("List$", ""))
                            .filter(kind -> !kind.isEmpty())
                            .forEach(kind -> needed.add(kind.equals("Status")
                                    || ResourceKind.named("", kind).isPresent()));
                }
            });
        } catch (BadInputException notText) {
            return false;
        }
        return needed.equals(Set.of(false));
    }

    public static String nameOf(String file) {
        return file.equals("-") ? "standard input" : file;
    }

    /** The file itself, or those that kubectl apply -f would read of a directory. */
    public static List<String> manifestsAt(String path) {
        File[] inside = new File(path)
                .listFiles(file ->
                        file.isFile() && file.getName().matches("(?i)[^.].*\\.(json|yaml|yml)") && file.length() > 0);
        return inside == null
                ? List.of(path)
                : Stream.of(inside).map(File::getPath).sorted().toList();
    }
}
