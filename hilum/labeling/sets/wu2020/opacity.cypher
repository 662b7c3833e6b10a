// Opacity (not otherwise specified)
// definition: Part of a lung is whiter than normal: an opacity, infiltrate or airspace disease of any kind.
// denied_by: lung_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'lung_opacity'})
RETURN f.id AS finding
