package io.podstall.codec;

import io.podstall.model.objects.Resources;
import io.podstall.model.util.Quantities;
import java.util.HashMap;
import java.util.Map;

/** A map of quantities. */
public final class ResourcesDecoder {
    private static final Schema<ResourcesDecoder> REQUESTS =
            new Schema<ResourcesDecoder>().field(2, "requests", ResourcesDecoder::add);

    private final Map<String, Double> amounts = new HashMap<>();

    /** For a field with limits and requests. */
    public static Resources requestsIn(Value resources) {
        return resources.read(REQUESTS, new ResourcesDecoder()).build();
    }

    /** Protobuf gives a map one entry at a time. */
    public void add(Value entries) {
        entries.forEachEntry((resource, value) -> amounts.put(resource, Quantities.parse(value.quantity())));
    }

    public Resources build() {
        return amounts.isEmpty() ? Resources.NONE : new Resources(Map.copyOf(amounts));
    }
}
