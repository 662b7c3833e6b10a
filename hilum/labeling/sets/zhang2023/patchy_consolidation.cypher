// Patchy consolidation
// definition: A patchy consolidation, opacity or shadow that is not called small.
// denied_by: lung_abnormality, lung_opacity, airspace_disease, consolidation
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'patchy_consolidation'})
RETURN f.id AS finding
