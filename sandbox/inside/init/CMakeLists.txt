add_executable(pargrade-init main.c command.c reaper.c workspace.c ../../channel.c ../../tree.c)
target_include_directories(pargrade-init PRIVATE ${PROJECT_SOURCE_DIR})
pargrade_inside(pargrade-init)
