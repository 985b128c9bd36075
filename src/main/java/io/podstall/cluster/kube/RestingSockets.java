package io.podstall.cluster.kube;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/** Sockets that are read through a {@link RestingInput}. It lies below TLS and HTTP/2, so they too work in batches. */
final class RestingSockets extends SocketFactory {
    private static final int BUFFER_BYTES = 32 << 10;

    private final AwaitedCalls awaited;

    RestingSockets(AwaitedCalls awaited) {
        this.awaited = awaited;
    }

    @Override
    public Socket createSocket() {
        return new Socket() {
            private @Nullable InputStream input;

            @Override
            public synchronized InputStream getInputStream() throws IOException {
                if (input == null) {
                    InputStream resting = new RestingInput(
                            super.getInputStream(), this::getReceiveBufferSize, awaited::rest, System::nanoTime);
                    input = new BufferedInputStream(resting, BUFFER_BYTES);
                }
                return input;
            }
        };
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw unused();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
        throw unused();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw unused();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
        throw unused();
    }

    private static UnsupportedOperationException unused() {
        return new UnsupportedOperationException("OkHttp connects its sockets itself");
    }
}
