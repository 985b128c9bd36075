package io.podstall.model.objects;

import java.util.Set;

/**
 * The images that a node reports.
 *
 * @param names in their {@link #normalise normal form}
 * @param whole false if the kubelet may have left some out, so that absence proves nothing
 */
public record NodeImages(Set<String> names, boolean whole) {
    private static final String DOCKER_HUB = "docker.io";

    public Truth has(String image) {
        return hasNormalised(normalise(image));
    }

    public Truth hasNormalised(String name) {
        if (names.contains(name)) {
            return Truth.TRUE;
        }
        return whole ? Truth.FALSE : Truth.UNKNOWN;
    }

    /** The host that an image is pulled from. */
    public static String registryOf(String image) {
        String full = normalise(image);
        return full.substring(0, full.indexOf('/'));
    }

    /** With its registry, and with either its digest or its tag, as runtimes list it. */
    public static String normalise(String image) {
        int digest = image.indexOf('@');
        String name = digest < 0 ? image : image.substring(0, digest);
        int tag = name.lastIndexOf(':') > name.lastIndexOf('/') ? name.lastIndexOf(':') : -1;
        String suffix = digest >= 0 ? image.substring(digest) : tag >= 0 ? name.substring(tag) : ":latest";
        String repository = tag < 0 ? name : name.substring(0, tag);

        String host = repository.substring(0, Math.max(0, repository.indexOf('/')));
        boolean hasHost = host.contains(".") || host.contains(":") || host.equals("localhost");
        if (hasHost && !host.equals(DOCKER_HUB) && !host.equals("index." + DOCKER_HUB)) {
            return repository + suffix;
        }
        String path = hasHost ? repository.substring(host.length() + 1) : repository;
        return DOCKER_HUB + (path.contains("/") ? "/" : "/library/") + path + suffix;
    }
}
