package io.podstall.codec;

import io.podstall.model.CacheJob;
import io.podstall.model.Names;
import io.podstall.model.Subject;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The parts of a pod's spec that say what kube-fledged made it for. Read only for pods that carry its labels. */
final class CacheJobDecoder {
    /** A delete job names its image only in the script that it runs. */
    private static final Pattern REMOVED_IMAGE = Pattern.compile(" (?:rmi|image rm(?: -f)?) (\\S+)");

    private static final Schema<CacheJobDecoder> CONTAINER = new Schema<CacheJobDecoder>()
            .field(1, "name", (job, value) -> job.container = value.text())
            .field(2, "image", (job, value) -> job.image = value.symbol())
            .repeated(4, "args", (job, value) -> job.script = value.message())
            .field(
                    14,
                    "imagePullPolicy",
                    (job, value) -> job.alwaysPulls = value.text().equals("Always"));
    private static final Schema<CacheJobDecoder> SPEC = new Schema<CacheJobDecoder>()
            .repeated(2, "containers", (job, value) -> value.read(CONTAINER, job).containers++)
            .entries(
                    7,
                    "nodeSelector",
                    new Schema<CacheJobDecoder>().key(Names.HOSTNAME, (job, value) -> job.hostname = value.symbol()));

    private int containers;
    private String container = "";
    private String image = "";
    private String script = "";
    private String hostname = "";
    private boolean alwaysPulls;

    static CacheJob read(Value spec, String cache, Subject job, String node) {
        CacheJobDecoder draft = spec.read(SPEC, new CacheJobDecoder());
        boolean deletes = draft.container.equals("docker-cri-client");
        Matcher removed = REMOVED_IMAGE.matcher(draft.script);
        String image = "";
        if (draft.containers == 1 && draft.container.equals("imagepuller")) {
            image = draft.image;
        } else if (draft.containers == 1 && deletes && removed.find()) {
            image = removed.group(1).intern();
        }
        return new CacheJob(
                cache, job, deletes, image, draft.hostname.isEmpty() ? node : draft.hostname, draft.alwaysPulls);
    }
}
