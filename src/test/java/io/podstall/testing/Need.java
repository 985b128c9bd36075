package io.podstall.testing;

import static java.util.stream.Collectors.joining;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What some tests need beyond a JDK and Maven, and how to get it. */
public enum Need {
    CONTROL_PLANE(
            "put Kubernetes and etcd in K8S_BIN, or install micromamba or conda, and the tests install them",
            "bash openssl curl setsid",
            "etcd kube-apiserver kubectl"),
    SCHEDULER(
            "put Kubernetes in K8S_BIN, or install micromamba or conda, and the tests install it",
            "",
            "kube-scheduler kube-controller-manager"),
    HELM("put helm in K8S_BIN, or install micromamba or conda, and the tests install it", "", "helm"),
    MOUNTS("run as root on Linux, with util-linux", "unshare", ""),
    NODE(
            "as root, with the control plane: apt-get install containerd runc containernetworking-plugins busybox-static iproute2 procps",
            "containerd runc busybox ip nsenter pgrep",
            "kubelet kube-scheduler kube-controller-manager"),
    PROMETHEUS("apt-get install prometheus", "prometheus promtool", ""),
    ALERTMANAGER("apt-get install prometheus-alertmanager", "prometheus-alertmanager amtool", ""),
    BROWSER("apt-get install chromium chromium-driver", "chromium chromedriver", ""),
    BUILDAH("apt-get install buildah busybox-static", "buildah busybox", ""),
    FAKETIME("apt-get install faketime", "faketime", ""),
    PIPES("install coreutils", "mkfifo cp", ""),
    CHECKOUT("run in a git clone, with git installed", "git", "");

    /** @param installable false for what only another machine can give, which is skipped in CI too */
    record Lack(String what, String repair, boolean installable) {}

    private final String repair;
    private final String programs;
    private final String fromKubernetes;

    Need(String repair, String programs, String fromKubernetes) {
        this.repair = repair;
        this.programs = programs;
        this.fromKubernetes = fromKubernetes;
    }

    Optional<Lack> lack() {
        return switch (this) {
            case NODE ->
                lackOfPrograms()
                        .or(CONTROL_PLANE::lack)
                        .or(MOUNTS::lack)
                        .or(() -> unless(
                                Files.exists(Path.of("/sys/fs/cgroup/memory/tasks")),
                                "cgroup v1",
                                "use a kernel that has it"));
            case MOUNTS ->
                lackOfPrograms()
                        .or(() -> System.getProperty("user.name").equals("root")
                                ? Optional.empty()
                                : Optional.of(new Lack("root", repair, true)))
                        .or(() -> unless(
                                Shell.run(Tools.require("unshare"), "--mount", "true")
                                                .exitCode()
                                        == 0,
                                "mount namespaces",
                                "use a machine that allows them"));
            case CHECKOUT -> lackOfPrograms().or(() -> unless(Files.exists(Path.of(".git")), "a git checkout", repair));
            default -> lackOfPrograms();
        };
    }

    private Optional<Lack> lackOfPrograms() {
        return missing(programs, Tools::find).or(() -> missing(fromKubernetes, Tools::findOrInstall));
    }

    private Optional<Lack> missing(String names, Function<String, Optional<Path>> find) {
        String missing = Stream.of(names.split(" "))
                .filter(name -> !name.isEmpty() && find.apply(name).isEmpty())
                .collect(joining(", "));
        return missing.isEmpty() ? Optional.empty() : Optional.of(new Lack(missing, repair, true));
    }

    private static Optional<Lack> unless(boolean present, String what, String repair) {
        return present ? Optional.empty() : Optional.of(new Lack(what, repair, false));
    }
}
