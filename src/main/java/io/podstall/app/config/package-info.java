/** The configuration file and the built-in catalogue, read strictly into each package's settings. */
@NullMarked
package io.podstall.app.config;

import org.jspecify.annotations.NullMarked;
