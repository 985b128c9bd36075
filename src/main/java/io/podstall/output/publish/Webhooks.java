package io.podstall.output.publish;

import io.podstall.model.findings.Signal;
import io.podstall.model.util.BadInputException;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;

/** Sends changes of signals to every receiver, while this replica leads. Used only on the event loop. */
public final class Webhooks {
    private final List<WebhookSender> receivers = new ArrayList<>();
    private Signal.All sent = Signal.All.NONE;

    /** Throws {@link BadInputException} if a secret cannot be read. */
    public Webhooks(Vertx vertx, List<PublishSettings.Webhook> webhooks, Meters meters) {
        for (PublishSettings.Webhook webhook : webhooks) {
            receivers.add(new WebhookSender(vertx, webhook, Integer.toString(receivers.size()), meters));
        }
    }

    /** A replica that begins to lead sends every signal, since it cannot know what the last leader got through. */
    public void publish(Signal.All signals, boolean leads) {
        if (!leads) {
            sent = Signal.All.NONE;
            receivers.forEach(WebhookSender::clear);
        } else if (!receivers.isEmpty()) {
            SignalChanges changes = SignalChanges.between(sent, signals);
            sent = signals;
            receivers.forEach(receiver -> receiver.offer(changes));
        }
    }
}
