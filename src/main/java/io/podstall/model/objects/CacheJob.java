package io.podstall.model.objects;

/**
 * What a pod with kube-fledged's labels was made to do.
 *
 * @param job the Job that controls it; its name is empty if none does
 * @param image the one to pull or delete; empty if the pod has the form of neither job
 * @param hostname the node that it was sent to
 * @param alwaysPulls a refresh makes this job again even if the node has the image
 */
public record CacheJob(String cache, Subject job, boolean deletes, String image, String hostname, boolean alwaysPulls) {
    public String qualifiedCache() {
        return job.namespace() + "/" + cache;
    }
}
