package io.podstall.app.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.testing.ControlPlane;
import io.podstall.testing.Daemon;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@Needs(Need.CONTROL_PLANE)
class BrokenWatchIT {
    @AutoClose
    private static final ControlPlane CLUSTER = new ControlPlane();

    @Test
    void aWaitOutlastsTheApiServer() {
        PodJson pod = PodJson.spec("web").in("default").on("node-1").waiting("ContainerCreating", "");
        CLUSTER.plant(pod);
        try (Daemon wait = new Daemon(CLUSTER.command("sh", Podstall.LAUNCHER, "wait", "pod/web"), CLUSTER.directory)) {
            wait.awaitLog("is Pending");
            CLUSTER.script("apiserver", "stop").ok();
            wait.awaitLog("cannot be judged");
            CLUSTER.script("apiserver", "start").ok();

            CLUSTER.report(pod.waiting("ErrImagePull", "manifest unknown"));

            assertThat(wait.awaitLog("1\\. (\\w+)")).isEqualTo("ImageNotFound");
        }
    }

    @Test
    void whatDoesNotExistOrMayNotBeReadIsSaidAtOnce() {
        CLUSTER.create(PodJson.spec("other").in("default"));
        String blind = CLUSTER.kubeconfig("blind", "token", CLUSTER.account("blind", "get,list,watch pods"))
                .toString();

        assertThat(Podstall.run(CLUSTER, "", "wait", "deploy/absent").err())
                .contains("there is no deployment default/absent");
        assertThat(Podstall.run(CLUSTER, "", "wait", "pod/other", "--kubeconfig", blind)
                        .err())
                .contains("no permission to list events");
    }
}
