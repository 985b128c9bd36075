package io.podstall.output.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class UnsentRepliesTest {
    private static final int SIZE = UnsentReplies.MAX_BYTES / 2;

    @AutoClose
    private final EventLoopThread loop = new EventLoopThread();

    /** Asks, and reads no more than the first byte of the answer. */
    private static Socket stalledReader(Address server) throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(4096);
        socket.connect(new InetSocketAddress(server.host(), server.port()));
        socket.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
        assertThat(socket.getInputStream().read()).isEqualTo('H');
        return socket;
    }

    @Test
    void theReaderThatHasStalledLongestMakesRoomAndTheOthersGetAll() throws IOException {
        Address server = loop.await(() -> new HttpVerticle(
                        loop.context().owner(),
                        new Address("127.0.0.1", 0),
                        request -> new Reply(200, "text/plain", Buffer.buffer(new byte[SIZE]), Map.of()).now())
                .deploy());

        try (Socket first = stalledReader(server);
                Socket second = stalledReader(server);
                Socket third = stalledReader(server)) {
            assertThat(first.getInputStream().readAllBytes().length).isLessThan(SIZE);
            assertThat(second.getInputStream().readAllBytes().length).isGreaterThan(SIZE);
            assertThat(third.getInputStream().readAllBytes().length).isGreaterThan(SIZE);
        }
    }
}
