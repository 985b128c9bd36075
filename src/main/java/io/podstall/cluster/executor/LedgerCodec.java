package io.podstall.cluster.executor;

import io.podstall.cluster.kube.LedgerMap;
import io.podstall.codec.Json;
import io.podstall.codec.JsonMap;
import io.podstall.codec.MalformedException;
import io.podstall.codec.Tree;
import io.podstall.core.repair.Ledger;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The ledger as it is stored. Fields may be added. Any other change needs a new version, and a reader for every older one. */
final class LedgerCodec {
    private static final int VERSION = 1;

    private LedgerCodec() {}

    /** @param onlyByHand no service has written it, only {@code podstall repair} */
    static String write(Ledger ledger, boolean onlyByHand) {
        List<Object> marks = Json.array(
                ledger.marks().entrySet(),
                mark -> new JsonMap().with("key", mark.getKey()).withAll(mark.getValue()));
        JsonMap form = JsonMap.of(
                Json.object("version", VERSION, "spends", ledger.spends(), "claims", ledger.claims(), "marks", marks));
        form.withIfAny("onlyByHand", onlyByHand);
        return Json.compact(ledger.notes().isEmpty() ? form : form.with("notes", ledger.notes()));
    }

    /** One that is damaged is taken to be. */
    static boolean isOfAService(LedgerMap.Stored stored) {
        try {
            return !stored.text().isEmpty() && !Json.parse(stored.text()).isTrue("onlyByHand");
        } catch (MalformedException e) {
            return true;
        }
    }

    /** Throws {@link MalformedException} rather than read a damaged ledger as one with budget left. */
    static Ledger read(LedgerMap.Stored stored) {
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
        for (Tree row : rows(tree, "marks")) {
            marks.put(text(row, "key"), new Ledger.Mark(count(row), time(row, "at"), time(row, "expires")));
        }
        List<Ledger.Spend> spends = rows(tree, "spends").stream()
                .map(row -> new Ledger.Spend(text(row, "action"), row.text("node"), time(row, "minute"), count(row)))
                .toList();
        List<Ledger.Claim> claims = rows(tree, "claims").stream()
                .map(row -> new Ledger.Claim(text(row, "id"), time(row, "minute"), row.isTrue("shared")))
                .toList();
        return new Ledger(spends, claims, marks, tree.texts("notes"));
    }

    private static String text(Tree row, String field) {
        return required(row, field).text();
    }

    private static Instant time(Tree row, String field) {
        return required(row, field).time();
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
