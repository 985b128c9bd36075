package io.podstall.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podstall.features.Modules;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.PodJson;
import io.podstall.testing.Proto;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WireTest {
    private static Wire protobuf(byte[]... parts) throws IOException {
        Proto body = new Proto();
        Stream.of(parts).forEach(body::raw);
        return Wire.of(Modules.ALL.decoders(), ResourceKind.POD, Wire.PROTOBUF, new ByteArrayInputStream(body.bytes()));
    }

    private static Change next(Wire wire) throws IOException {
        return ((WatchEvent.Changed) wire.nextEvent()).object().change();
    }

    private static Pod podOf(Change change) {
        return (Pod) ((Change.Put) change).object();
    }

    @Test
    void skipsFieldsThatItDoesNotKnow() throws IOException {
        Proto pod = Proto.pod("web", "7")
                .field(9999, "future")
                .field(3, new Proto().field(60, 1).field(1, "Running"));
        assertThat(podOf(next(protobuf(pod.framed("ADDED")))))
                .extracting(Pod::name, Pod::phase)
                .containsExactly("web", Phase.RUNNING);
    }

    @Test
    void aMessageThatWasKeptReadsTheSameEachTime() {
        byte[] bytes =
                new Proto().field(1, "first").field(2, "second").field(3, 7).bytes();
        Value kept = new ProtobufValue(bytes, 0, bytes.length).copy();
        Schema<List<String>> schema =
                new Schema<List<String>>().field(1, "name", (read, value) -> read.add(value.text()));

        assertThat(kept.read(schema, kept.read(schema, new ArrayList<>()))).containsExactly("first", "first");
    }

    @Test
    void goesOnAfterAnObjectThatItCannotDecode() throws IOException {
        Wire wire = protobuf(
                Proto.pod("bad", "7").field(3, 5).framed("MODIFIED"),
                Proto.pod("good", "8").framed("ADDED"));
        assertThat(next(wire))
                .isInstanceOfSatisfying(
                        Change.Unreadable.class, bad -> assertThat(bad.uid()).isEqualTo("uid-bad"));
        assertThat(podOf(next(wire)).name()).isEqualTo("good");
        assertThat(wire.nextEvent()).isNull();
    }

    @Test
    void aFrameThatIsCutShortIsNoEndOfStream() {
        byte[] frame = Proto.pod("web", "7").framed("ADDED");
        for (int length = 1; length < frame.length; length++) {
            byte[] cut = Arrays.copyOf(frame, length);
            assertThatThrownBy(() -> protobuf(cut).nextEvent()).isInstanceOf(EOFException.class);
        }
    }

    @Test
    void refusesAnOversizedFrameFromItsLengthAlone() {
        assertThatThrownBy(() -> protobuf(new byte[] {0x7f, -1, -1, -1}).nextEvent())
                .isInstanceOf(MalformedException.class)
                .hasMessageContaining("over the limit");
    }

    @Test
    void readsAPageItemByItem() throws IOException {
        Proto list = new Proto()
                .field(1, new Proto().field(2, "9").field(3, "more"))
                .field(2, Proto.pod("a", "1"))
                .field(2, Proto.pod("b", "2"));
        List<String> names = new ArrayList<>();
        assertThat(protobuf(list.enveloped())
                        .readPage(item -> names.add(podOf(item).name())))
                .isEqualTo(new Wire.Page("9", "more"));
        assertThat(names).containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "<html>sign in</html>", "{\"items\":[", ""})
    void whatIsNoListDoesNotPassForAnEmptyOne(String body) {
        assertThatThrownBy(() -> Wire.of(
                                Modules.ALL.decoders(),
                                ResourceKind.POD,
                                "text/html",
                                new ByteArrayInputStream(body.getBytes(UTF_8)))
                        .readPage(item -> {}))
                .isInstanceOf(MalformedException.class);
    }

    @Test
    void dropsTheOutputOfAProgramThatRan() {
        PodJson pod = PodJson.pod("job")
                .exited(1, 5)
                .with("status.containerStatuses.0.state.terminated.message", "password=hunter2");
        assertThat(pod.decoded().toString()).contains("exitCode=1").doesNotContain("hunter2");
    }
}
