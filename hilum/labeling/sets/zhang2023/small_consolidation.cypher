// Small consolidation
// definition: A small patch or focus of consolidation, opacity or shadow.
// denied_by: lung_abnormality, lung_opacity, airspace_disease, consolidation
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'small_consolidation'})
RETURN f.id AS finding
