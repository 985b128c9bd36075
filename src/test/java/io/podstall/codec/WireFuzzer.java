package io.podstall.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.features.Modules;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Proto;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;

/** Whatever a server sends, reading it gives changes or one of the two failures that a reflector recovers from. */
public final class WireFuzzer {
    private WireFuzzer() {}

    public static List<byte[]> seeds() {
        Proto pod = Proto.pod("web", "7")
                .field(
                        2,
                        new Proto()
                                .field(1, new Proto().field(1, "data"))
                                .field(2, new Proto().field(1, "main").field(2, "app:1")))
                .field(3, new Proto().field(1, "Running").field(7, new Proto().field(1, 1_700_000_000)));
        return List.of(
                pod.framed("ADDED"),
                new Proto().field(1, new Proto().field(2, "5")).field(2, pod).enveloped(),
                new Proto().field(3, "too old").field(6, 410).framed("ERROR"));
    }

    public static void fuzzerTestOneInput(byte[] body) {
        for (ResourceKind kind : ResourceKind.values()) {
            try {
                Wire wire = Wire.of(Modules.ALL.decoders(), kind, Wire.PROTOBUF, new ByteArrayInputStream(body));
                if (body.length > 0 && body[0] == 'k') {
                    wire.readPage(change -> assertThat(change.kind()).isEqualTo(kind));
                }
                for (int frames = 0; wire.nextEvent() != null; frames++) {
                    assertThat(frames).isLessThan(body.length);
                }
            } catch (IOException | MalformedException refused) {
                assertThat(refused.getMessage()).isNotBlank();
            }
        }
        assertThat(ApiStatus.messageIn(body)).isNotNull();
    }
}
