package io.podstall.cli;

import io.podstall.app.scan.SavedInput;
import io.podstall.codec.FileErrors;
import io.podstall.codec.MalformedException;
import io.podstall.codec.Texts;
import io.podstall.model.util.BadInputException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Opens what the user named: a file, or standard input for "-". */
final class Inputs {

    private Inputs() {}

    /** Whatever goes wrong becomes a {@link BadInputException} that names the file. */
    static void read(String file, PrintWriter err, SavedInput.ByteReader reader) {
        boolean isStdin = file.equals("-");
        try (InputStream bytes = isStdin ? System.in : Texts.bytesOf(Path.of(file));
                Progress progress = new Progress(isStdin ? 0 : Files.size(Path.of(file)), err)) {
            reader.read(Output.isTerminal("err") ? progress.following(bytes) : bytes);
        } catch (EOFException e) {
            throw new BadInputException(
                    SavedInput.nameOf(file) + ": the gzip data ends early; the file was cut short", e);
        } catch (IOException e) {
            throw FileErrors.unreadable(SavedInput.nameOf(file), e);
        } catch (InvalidPathException e) {
            throw new BadInputException(
                    file + ": the name cannot be expressed in this locale; set LANG=C.UTF-8, or use standard input", e);
        } catch (MalformedException e) {
            throw new BadInputException(SavedInput.nameOf(file) + ": " + e.getMessage(), e);
        }
    }
}
