package io.podstall.app.agent;

import static io.podstall.testing.Scene.T0;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.testing.ControlPlane;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import io.podstall.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the agent, enforcing, over real mounts in a mount namespace of its own. */
@Needs({Need.CONTROL_PLANE, Need.MOUNTS})
class RealMountsIT {
    private static final String ENFORCE = "{detect: {orphanAfter: 0s}, remediate: {removeOrphan: {mode: enforce}}}";
    private static final String HASH = "0123456789abcdef0123456789abcdef";

    /** Each pod also gets a vol_data.json, so that only the trap under test keeps it from being swept. */
    private static final String PRELUDE = """
            mount -t tmpfs tmpfs "$WORK"; mount --make-shared "$WORK"; cd "$WORK"
            mkdir -p "kube let/pods" outside; echo precious >outside/file; ln -s "kube let" root
            csi=volumes/kubernetes.io~csi
            pod() { mkdir -p "root/pods/$1/$csi/pv/mount"; echo "{\\"volumeHandle\\":\\"$1\\"}" >"root/pods/$1/$csi/pv/vol_data.json"; }
            state() { find . -path "./kube let/pods/safe" -prune -o -printf '%p %y %s\\n' | grep -v ' d ' | sort; grep -F "$WORK" /proc/self/mountinfo; }
            agent="sh $LAUNCHER agent --node node-1 --kubelet-root root --once -o json --config $CONFIG"
            """;

    @AutoClose
    private static ControlPlane cluster;

    @BeforeAll
    static void startCluster() {

        cluster = new ControlPlane();
        cluster.create(Manifest.node("node-1", "True", T0));
    }

    private static ProcessBuilder inNamespace(String script) throws IOException {
        ProcessBuilder command =
                cluster.command("unshare", "--mount", "--propagation", "private", "bash", "-euc", PRELUDE + script);
        command.environment()
                .putAll(Map.of(
                        "WORK",
                                Files.createTempDirectory(cluster.directory, "work")
                                        .toString(),
                        "LAUNCHER", Podstall.LAUNCHER,
                        "CONFIG", cluster.write("enforce.yaml", ENFORCE).toString()));
        return command;
    }

    private static Map<String, String> verdicts(String json) {
        return Json.parse(json).list("findings").stream()
                .collect(Collectors.toMap(
                        finding -> finding.text("subject", "uid"),
                        finding -> (finding.text("cause") + " " + finding.text("remedy", "outcome") + " "
                                        + finding.text("remedy", "reason"))
                                .strip()));
    }

    @Test
    void nothingIsLostOrDetached() throws IOException {
        cluster.create(
                PodJson.spec("mirror").in("default").on("node-1").annotation("kubernetes.io/config.mirror", "own-uid"));

        String out = Shell.run(inNamespace("""
                for name in safe tmpfs bind file space link unmounted staged own-uid HASH; do pod $name; done
                mount -t tmpfs tmpfs root/pods/tmpfs/$csi/pv/mount
                mount --bind outside root/pods/bind/$csi/pv/mount
                mkdir -p root/pods/file/volume-subpaths/v/c; touch root/pods/file/volume-subpaths/v/c/0
                mount --bind outside/file root/pods/file/volume-subpaths/v/c/0
                mkdir "root/pods/space/$csi/a b"; mount -t tmpfs tmpfs "root/pods/space/$csi/a b"
                ln -s "$WORK/outside" root/pods/link/$csi/pv/out
                mkdir -p elsewhere/$csi/pv; echo {} >elsewhere/$csi/pv/vol_data.json
                ln -s "$WORK/elsewhere" root/pods/linked-pod
                mkdir root/pods/linked-volumes; ln -s "$WORK/elsewhere/volumes" root/pods/linked-volumes/volumes
                echo precious >root/pods/unmounted/$csi/pv/mount/data.db
                staging=root/plugins/kubernetes.io/csi/driver/$(printf staged | sha256sum | cut -c-64)/globalmount
                mkdir -p $staging; mount -t tmpfs tmpfs $staging
                before=$(state)
                unshare --mount --propagation slave $agent || [ $? = 1 ]
                diff <(echo "$before") <(state) >&2
                [ -z "$(ls root/pods/safe/volumes)" ]
                """.replace("HASH", HASH)), "").ok();

        String mounted = "StillMounted Refused StillMounted";
        String data = "HoldsData Refused HoldsData";
        assertThat(verdicts(out))
                .isEqualTo(Map.of(
                        "safe",
                        "Leftover Done",
                        "tmpfs",
                        mounted,
                        "bind",
                        mounted,
                        "file",
                        mounted,
                        "space",
                        mounted,
                        "link",
                        data,
                        "linked-volumes",
                        data,
                        "unmounted",
                        data,
                        "staged",
                        "Leftover Refused StillStaged"));
        assertThat(out).contains("kube let/pods/space/volumes/kubernetes.io~csi/a b");
    }

    @Test
    void aMountThatTheAgentCannotSeeIsNotDetached() throws IOException {
        String out = Shell.run(inNamespace("""
                pod hidden; mkfifo parted mounted
                unshare --mount --propagation private sh -c "echo >parted; read -r _ <mounted; $agent" &
                read -r _ <parted
                mount -t tmpfs tmpfs root/pods/hidden/$csi/pv/mount; echo precious >root/pods/hidden/$csi/pv/mount/file
                before=$(state)
                echo >mounted; wait $! || [ $? = 1 ]
                diff <(echo "$before") <(state) >&2
                """), "").ok();

        assertThat(verdicts(out)).isEqualTo(Map.of("hidden", "Leftover Refused NoMountPropagation"));
    }

    @Test
    void podsThatAreCreatedWhileItScansKeepTheirDirectories() throws IOException {
        String out = Shell.run(inNamespace("""
                ${agent/--once -o json/--metrics-address 127.0.0.1:0} 2>log & trap "kill $!" EXIT
                until grep -q listening log; do sleep 0.05; done
                made=0
                for round in 1 2 3 4; do
                  pod bait-$round
                  while [ -e root/pods/bait-$round/$csi ]; do
                    made=$((made + 1))
                    pod "$(kubectl run live-$made --image=x --overrides='{"spec":{"nodeName":"node-1"}}' -o jsonpath={.metadata.uid})"
                  done
                done
                echo $made $(find root/pods/ -name vol_data.json | wc -l)
                """), "").ok();

        assertThat(out).matches("([1-9]\\d*) \\1");
    }

    @ParameterizedTest
    @CsvSource({
        "s/--node node-1/--node node-9/,            the cluster has no node named node-9",
        "s/--kubelet-root root/--kubelet-root none/, --kubelet-root must name the kubelet's root directory",
        "s#$# --kubeconfig closed#,                  cannot reach the API server"
    })
    void badInputIsOneLineAndRemovesNothing(String edit, String message) throws IOException {
        Shell result = Shell.run(inNamespace("""
                pod gone; sed -E 's#(127.0.0.1):[0-9]+#\\1:1#' "$KUBECONFIG" >closed
                $(sed 'EDIT' <<<"$agent") || code=$?
                [ -e root/pods/gone/$csi/pv/vol_data.json ]; exit $code
                """.replace("EDIT", edit)), "");

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains(message).hasLineCount(1);
    }
}
