package io.podstall.codec;

import io.podstall.model.objects.Portability;

/** The parts of a pod's spec that tie it to its node, or to where other pods are. */
final class PortabilityDecoder {
    private static final Schema<PortabilityDecoder> VOLUME = new Schema<PortabilityDecoder>()
            .inline(2, new Schema<PortabilityDecoder>().field(1, "hostPath", (pod, value) -> pod.hostPath = true));
    private static final Schema<PortabilityDecoder> PORT = new Schema<PortabilityDecoder>()
            .field(2, "hostPort", (pod, value) -> pod.dependsOnOthers |= value.number() != 0);
    private static final Schema<PortabilityDecoder> CONTAINER =
            new Schema<PortabilityDecoder>().repeated(6, "ports", (pod, value) -> value.read(PORT, pod));
    private static final Schema<PortabilityDecoder> POD_AFFINITY = new Schema<PortabilityDecoder>()
            .repeated(1, "requiredDuringSchedulingIgnoredDuringExecution", (pod, value) -> pod.dependsOnOthers = true);
    private static final Schema<PortabilityDecoder> AFFINITY = new Schema<PortabilityDecoder>()
            .nested(2, "podAffinity", POD_AFFINITY)
            .nested(3, "podAntiAffinity", POD_AFFINITY);
    private static final Schema<PortabilityDecoder> SPREAD = new Schema<PortabilityDecoder>()
            .field(
                    3,
                    "whenUnsatisfiable",
                    (pod, value) -> pod.dependsOnOthers |= !value.text().equals("ScheduleAnyway"));
    private static final Schema<PortabilityDecoder> SPEC = new Schema<PortabilityDecoder>()
            .repeated(1, "volumes", (pod, value) -> value.read(VOLUME, pod))
            .repeated(2, "containers", (pod, value) -> value.read(CONTAINER, pod))
            .nested(18, "affinity", AFFINITY)
            .repeated(20, "initContainers", (pod, value) -> value.read(CONTAINER, pod))
            .repeated(33, "topologySpreadConstraints", (pod, value) -> value.read(SPREAD, pod));

    private boolean hostPath;
    private boolean dependsOnOthers;

    static Portability read(Value spec) {
        PortabilityDecoder pod = spec.copy().read(SPEC, new PortabilityDecoder());
        return new Portability(SchedulingDecoder.placementIn(spec.copy()), pod.hostPath, pod.dependsOnOthers);
    }
}
