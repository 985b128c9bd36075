/** The event loop, which owns the engine, and all that feeds it or acts on its findings. */
@NullMarked
package io.podstall.app.service;

import org.jspecify.annotations.NullMarked;
