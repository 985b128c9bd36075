package io.podstall.model.util;

/** A problem that the user can put right. Its message is one whole line, shown without a stack trace. */
public final class BadInputException extends RuntimeException {
    public BadInputException(String message) {
        super(message);
    }

    public BadInputException(String message, Throwable cause) {
        super(message, cause);
    }
}
