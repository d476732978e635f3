# The headers in this folder are all that a front end needs. Those in the subfolders, and
# action.h, are private: they reach modules that a front end cannot.
pargrade_module(app FOLDERS class marking platform release report serve site watch
                USES pg_course pg_html pg_reports pg_similarity
                PRIVATELY pg_client pg_download pg_grades pg_kit pg_pages pg_platform pg_slurm)
set_source_files_properties(serve/kits.c PROPERTIES COMPILE_DEFINITIONS
                            PARGRADE_VERSION="${PROJECT_VERSION}")
