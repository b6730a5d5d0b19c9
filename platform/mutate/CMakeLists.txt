isovp_room(mutate COLD USES isovp::simulation HIDES isovp::regress)

isovp_embed(isovp_mutate mutate_files ${CMAKE_CURRENT_SOURCE_DIR} flatten.ys)
