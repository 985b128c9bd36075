package io.podstall.output.report;

import io.podstall.model.util.Text;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.text.WordUtils;

/** Columns and paragraphs. All text passes through here, and comes out printable. */
final class Layout {
    private Layout() {}

    static List<String> columns(List<List<String>> rows) {
        List<List<String>> cells = rows.stream()
                .map(row -> row.stream().map(Text::printable).toList())
                .toList();
        List<String> lines = new ArrayList<>();
        int[] widths = new int[cells.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : cells) {
            for (int i = 0; i < row.size(); i++) {
                widths[i] = Math.max(widths[i], row.get(i).length());
            }
        }
        for (List<String> row : cells) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < row.size(); i++) {
                line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + 2));
            }
            lines.add(line.toString().stripTrailing());
        }
        return lines;
    }

    /** Breaks only between words, so that a path or a name can still be copied. */
    static List<String> wrap(String text, int width) {
        String words = Text.printable(text).strip().replaceAll(" +", " ");
        return List.of(WordUtils.wrap(words, width, "\n", false).split("\n"));
    }
}
