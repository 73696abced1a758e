rootProject.name = "shop"

include("job")

dependencyResolutionManagement {
    repositories {
        mavenLocal { content { includeGroup("dev.pawl") } }
        mavenCentral { content { excludeGroup("dev.pawl") } }
    }
}
