package io.podstall.cli;

import static java.util.Objects.requireNonNull;

import io.podstall.codec.SavedObjects;
import io.podstall.model.Absence;
import io.podstall.model.BadInputException;
import io.podstall.model.Change;
import io.podstall.model.ResourceKind;
import io.podstall.model.Text;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads saved files and directories, in order. */
final class SavedInput {
    private static final Set<ResourceKind> JUDGED =
            Set.of(ResourceKind.POD, ResourceKind.ATTACHMENT, ResourceKind.NODE_REPORT, ResourceKind.IMAGE_CACHE);
    private static final Pattern OBJECT_FILE = Pattern.compile("(?i)[^.].*\\.(json|jsonl|ndjson|yaml|yml)(\\.gz)?");
    private static final int MAX_NAMED = 3;

    private final OneShotScan look;
    private final PrintWriter err;
    private final SavedOrder order;
    private final SavedObjects reader;

    SavedInput(OneShotScan look, PrintWriter err) {
        this.look = look;
        this.err = err;
        this.order = new SavedOrder(look);
        this.reader = new SavedObjects(order);
    }

    void read(List<String> paths) {
        for (String path : paths) {
            if (new File(path).isDirectory()) {
                readDirectory(Path.of(path));
            } else {
                readFile(path).ifPresent(problem -> {
                    throw new BadInputException(Inputs.nameOf(path) + ": " + problem);
                });
            }
        }
        if (order.lostEvents()) {
            look.noteBlindSpot("too many Events came before their pods, and some were left out; give the pods first.");
        }
        if (!order.maybeGone().isEmpty()) {
            look.note(Text.some(order.maybeGone(), MAX_NAMED)
                    + " may have gone since; kubectl get -w shows that only with --output-watch-events.");
        }
        Set<ResourceKind> kinds = reader.kindsSeen();
        if (reader.sawOnlyEmptyLists()) {
            return;
        }
        if (Collections.disjoint(kinds, JUDGED)) {
            throw new BadInputException(
                    "the input holds no pods; save them with: kubectl get pods,events,nodes -A -o json");
        }
        for (ResourceKind kind : ResourceKind.values()) {
            if (!kinds.contains(kind)) {
                look.accept(new Change.Unavailable(kind, Absence.NOT_IN_INPUT));
            } else if (kind != ResourceKind.POD) {
                look.accept(new Change.ListEnds(kind));
            }
        }
    }

    /** A directory may hold other JSON and YAML, which is passed over. A file that is damaged is not. */
    private void readDirectory(Path directory) {
        List<Path> files;
        try (Stream<Path> all = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
            files = all.filter(file -> Files.isRegularFile(file)
                            && OBJECT_FILE
                                    .matcher(String.valueOf(file.getFileName()))
                                    .matches())
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw BadInputException.unreadable(directory, e);
        } catch (UncheckedIOException e) {
            throw BadInputException.unreadable(directory, requireNonNull(e.getCause()));
        }
        if (files.isEmpty()) {
            throw new BadInputException(directory + " holds no .json or .yaml file");
        }
        List<String> passedOver = new ArrayList<>();
        files.forEach(file -> readFile(file.toString())
                .ifPresent(problem -> passedOver.add(directory.relativize(file).toString())));
        if (!passedOver.isEmpty()) {
            look.note("passed over what holds no Kubernetes objects: " + Text.some(passedOver, MAX_NAMED) + ".");
        }
    }

    /** Returns why the file holds no objects, if it holds none. */
    private Optional<String> readFile(String file) {
        try {
            Inputs.read(file, err, reader::read);
            return Optional.empty();
        } catch (SavedObjects.NotObjectsException e) {
            return Optional.ofNullable(e.getMessage());
        }
    }
}
