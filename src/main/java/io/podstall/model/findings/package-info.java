/** What podstall concludes: findings, incidents, alerts, verdicts and signals. */
@NullMarked
package io.podstall.model.findings;

import org.jspecify.annotations.NullMarked;
