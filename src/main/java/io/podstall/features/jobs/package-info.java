/** Jobs that have given up, and the CronJobs that made them. */
@NullMarked
package io.podstall.features.jobs;

import org.jspecify.annotations.NullMarked;
