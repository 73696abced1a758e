package pawl

import org.gradle.api.publish.maven.MavenPom

/** Changes that are for a POM alone. Gradle reads the module metadata beside it, and does not see them. */
final class Poms {
    static void addDependency(MavenPom pom, Map<String, String> elements) {
        pom.withXml { xml ->
            Node project = xml.asNode()
            append(project.dependencies[0] ?: project.appendNode('dependencies'), 'dependency', elements)
        }
    }

    /** Excludes a group from each dependency whose own group begins with the prefix. */
    static void excludeGroup(MavenPom pom, String prefix, String group) {
        pom.withXml { xml ->
            xml.asNode().dependencies.dependency.findAll { it.groupId.text().startsWith(prefix) }.each { dependency ->
                append(dependency.appendNode('exclusions'), 'exclusion', [groupId: group, artifactId: '*'])
            }
        }
    }

    static void append(Node parent, String name, Map<String, String> elements) {
        Node child = parent.appendNode(name)
        elements.each { key, value -> child.appendNode(key, value) }
    }

    private Poms() {}
}
