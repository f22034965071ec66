/**
 * {@code fabric soak}: seeded random traffic through the public API, checked against a model.
 *
 * <p>A seed is a {@code Trial}: a {@code Setup}, then rounds. In a round every {@code Station}
 * plans its transmits, all post and poll until everything has ended, and then the model judges what
 * each saw. The stations share one JVM, so the model learns nothing through the fabric.
 */
@NullMarked
package io.jfabric.cli.soak;

import org.jspecify.annotations.NullMarked;
