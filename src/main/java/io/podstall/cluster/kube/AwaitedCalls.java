package io.podstall.cluster.kube;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.EventListener;
import okhttp3.Response;

/** The requests whose answers somebody waits for. They share the watches' connection, and must not be held up by its rests. */
final class AwaitedCalls extends EventListener {
    private final Set<Call> calls = new HashSet<>();

    /** Sleeps for that long, or until an answer is awaited. */
    synchronized void rest(long nanos) throws InterruptedIOException {
        long end = System.nanoTime() + nanos;
        try {
            for (long left = nanos; left > 0 && calls.isEmpty(); left = end - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    @Override
    public synchronized void callStart(Call call) {
        calls.add(call);
        notifyAll();
    }

    @Override
    public void responseHeadersEnd(Call call, Response response) {
        if (response.isSuccessful() && call.request().url().queryParameter("watch") != null) {
            callEnd(call);
        }
    }

    @Override
    public synchronized void callEnd(Call call) {
        calls.remove(call);
    }

    @Override
    public void callFailed(Call call, IOException e) {
        callEnd(call);
    }
}
