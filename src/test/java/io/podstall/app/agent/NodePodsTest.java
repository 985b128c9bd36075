package io.podstall.app.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class NodePodsTest {
    private final NodePods pods = new NodePods();

    @Test
    void aPodThatCannotBeDecodedKeepsItsDirectoryUntilItGoesAndStopsNoScan() throws IOException {
        pods.accept(new Change.Unreadable(ResourceKind.POD, "uid-a", "bad", "shop/a", false));
        assertThat(NodePods.directoriesOf(pods.all())).containsExactly("uid-a");
        pods.accept(new Change.Unreadable(ResourceKind.POD, "uid-a", "bad", "shop/a", true));
        assertThat(pods.all()).isEmpty();
    }

    @Test
    void oneWithNoUidStopsScansUntilTheListThatItBringsOn() throws IOException {
        pods.accept(new Change.Unreadable(ResourceKind.POD, "", "bad"));
        assertThatThrownBy(pods::all).hasMessageContaining("any directory may be in use");
        pods.accept(new Change.ListBegins(ResourceKind.POD));
        assertThat(pods.all()).isEmpty();
    }
}
