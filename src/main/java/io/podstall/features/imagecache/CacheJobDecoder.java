package io.podstall.features.imagecache;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.codec.PodDecoderExtension;
import io.podstall.codec.Schema;
import io.podstall.codec.Value;
import io.podstall.model.objects.CacheJob;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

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

    static final PodDecoderExtension EXTENSION = new PodDecoderExtension() {
        /** These two are the ones that every version of kube-fledged sets. */
        @Override
        public List<String> labels() {
            return List.of("imagecache", "controller");
        }

        @Override
        public boolean appliesTo(Pod pod, Map<String, String> labels) {
            return "fledged".equals(labels.get("controller"))
                    && !labels.getOrDefault("imagecache", "").isEmpty();
        }

        @Override
        public Pod complete(Pod pod, Map<String, String> labels, Subject controller, @Nullable Value spec) {
            String cache = requireNonNull(labels.get("imagecache"));
            boolean ofJob = controller.kind().equals("Job");
            Subject job = ofJob ? controller : new Subject("Job", pod.namespace(), "", "");
            Workload owner = pod.workload();
            return pod.with(
                    ofJob
                            ? new Workload(owner.namespace(), owner.kind(), owner.name(), owner.revision(), cache)
                            : owner,
                    pod.traits()
                            .with(
                                    spec == null ? null : read(spec, cache, job, requireNonNullElse(pod.node(), "")),
                                    null));
        }
    };

    private static CacheJob read(Value spec, String cache, Subject job, String node) {
        CacheJobDecoder fields = spec.read(SPEC, new CacheJobDecoder());
        boolean deletes = fields.container.equals("docker-cri-client");
        Matcher removed = REMOVED_IMAGE.matcher(fields.script);
        String image = "";
        if (fields.containers == 1 && fields.container.equals("imagepuller")) {
            image = fields.image;
        } else if (fields.containers == 1 && deletes && removed.find()) {
            image = removed.group(1).intern();
        }
        return new CacheJob(
                cache, job, deletes, image, fields.hostname.isEmpty() ? node : fields.hostname, fields.alwaysPulls);
    }
}
