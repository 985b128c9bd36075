package io.podstall.service;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.podstall.codec.Json;
import io.podstall.codec.MalformedException;
import io.podstall.codec.Tree;
import io.podstall.kube.LedgerMap;
import io.podstall.remedy.Ledger;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apiguardian.api.API;

/** The ledger as it is stored. A change to this form needs a new version, and a reader for every older one. */
@API(status = INTERNAL)
public final class LedgerCodec {
    private static final int VERSION = 1;

    private LedgerCodec() {}

    public static String write(Ledger ledger) {
        return Json.compact(Json.object(
                "version", VERSION,
                "spends",
                        ledger.spends().stream()
                                .map(spend -> Json.object(
                                        "action",
                                        spend.action(),
                                        "node",
                                        spend.node(),
                                        "minute",
                                        spend.minute(),
                                        "count",
                                        spend.count()))
                                .toList(),
                "claims",
                        ledger.claims().stream()
                                .map(claim -> Json.object(
                                        "id", claim.id(), "minute", claim.minute(), "shared", claim.shared()))
                                .toList(),
                "marks",
                        ledger.marks().entrySet().stream()
                                .map(mark -> Json.object(
                                        "key",
                                        mark.getKey(),
                                        "count",
                                        mark.getValue().count(),
                                        "at",
                                        mark.getValue().at(),
                                        "expires",
                                        mark.getValue().expires()))
                                .toList()));
    }

    /** Throws {@link MalformedException} rather than read a damaged ledger as one with budget left. */
    public static Ledger read(LedgerMap.Stored stored) {
        if (stored.hasOtherData()) {
            throw new MalformedException("it holds data that is no ledger");
        }
        if (stored.text().isEmpty()) {
            return Ledger.EMPTY;
        }
        Tree tree = Json.parse(stored.text());
        long version = required(tree, "version").number();
        if (version != VERSION) {
            throw new MalformedException("it has format " + version + ", and this podstall reads only " + VERSION);
        }
        Map<String, Ledger.Mark> marks = new TreeMap<>();
        rows(tree, "marks")
                .forEach(row -> marks.put(
                        required(row, "key").text(),
                        new Ledger.Mark(
                                count(row),
                                required(row, "at").time(),
                                required(row, "expires").time())));
        return new Ledger(
                rows(tree, "spends").stream()
                        .map(row -> new Ledger.Spend(
                                required(row, "action").text(),
                                row.text("node"),
                                required(row, "minute").time(),
                                count(row)))
                        .toList(),
                rows(tree, "claims").stream()
                        .map(row -> new Ledger.Claim(
                                required(row, "id").text(),
                                required(row, "minute").time(),
                                row.isTrue("shared")))
                        .toList(),
                marks);
    }

    private static List<Tree> rows(Tree tree, String field) {
        if (!(tree.get(field).value() instanceof List)) {
            throw new MalformedException(field + " is not a list");
        }
        return tree.list(field);
    }

    private static int count(Tree row) {
        long count = row.number("count");
        if (count < 1 || count > Integer.MAX_VALUE) {
            throw new MalformedException("a count is out of range");
        }
        return (int) count;
    }

    private static Tree required(Tree tree, String field) {
        if (!tree.has(field)) {
            throw new MalformedException(field + " is missing");
        }
        return tree.get(field);
    }
}
