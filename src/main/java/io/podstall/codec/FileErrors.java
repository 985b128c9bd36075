package io.podstall.codec;

import io.podstall.model.util.BadInputException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Words the failure of a file operation for the user. */
public final class FileErrors {
    private FileErrors() {}

    public static BadInputException unreadable(Object file, IOException cause) {
        return new BadInputException("cannot read " + file + ": " + describe(cause), cause);
    }

    /** The JDK's file exceptions often carry only the path, and leave the reason to their type. */
    public static String describe(IOException e) {
        if (e instanceof NoSuchFileException) {
            return "no such file or directory";
        }
        if (e instanceof AccessDeniedException) {
            return "permission denied";
        }
        String reason = e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
        return reason == null ? e.getClass().getSimpleName() : reason;
    }
}
