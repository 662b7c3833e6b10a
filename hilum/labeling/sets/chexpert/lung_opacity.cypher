// Lung Opacity
// column: Lung Opacity
// definition: Part of a lung is whiter than normal: an opacity, infiltrate, consolidation, scar or interstitial pattern.
// denied_by: lung_abnormality
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(d:Disorder)
WHERE d.id IN ['lung_opacity', 'interstitial_disease', 'lung_scarring']
RETURN f.id AS finding
