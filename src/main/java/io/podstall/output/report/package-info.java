/** Findings and incidents as JSON and as tables. */
@NullMarked
package io.podstall.output.report;

import org.jspecify.annotations.NullMarked;
