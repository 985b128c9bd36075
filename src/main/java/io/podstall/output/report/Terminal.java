package io.podstall.output.report;

/** Where a table goes: how wide it is, and whether it takes colour. */
public record Terminal(int width, boolean colour) {
    public String bold(String text) {
        return styled("1", text);
    }

    String dim(String text) {
        return styled("2", text);
    }

    String alarm(String text) {
        return styled("1;31", text);
    }

    public String calm(String text) {
        return styled("1;32", text);
    }

    private String styled(String code, String text) {
        return colour && !text.isBlank() ? "\033[" + code + "m" + text + "\033[0m" : text;
    }
}
